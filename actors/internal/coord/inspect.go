package coord

import (
	"fmt"
	"time"

	"github.com/yonder/yonder/messages"
)

func (co *Coordinator) story(m *messages.Explain) *messages.Story {
	story := &messages.Story{Key: m.Key}
	c := co.chunks[m.Key]
	if c == nil {
		return story
	}
	story.Known, story.State, story.MeshBytes, story.Waiting = true, c.state, int64(c.sizeBytes), co.waitOf(c)
	for i := c.steps - min(c.steps, historySteps); i < c.steps; i++ {
		s := c.history[i%historySteps]
		at := time.Duration(s.atMillis) * time.Millisecond
		story.History = append(story.History, messages.Step{At: at, Event: s.event, State: s.state})
	}
	return story
}

// waitOf says what a chunk waits for, or nothing if it is done.
func (co *Coordinator) waitOf(c *chunk) string {
	switch {
	case c.setAside:
		return fmt.Sprintf("it failed %d times, and was set aside", c.failures)
	case c.state == messages.Renderable:
		return ""
	case c.state == messages.MeshReady && !co.deviceReady:
		return "it waits for the device to be ready"
	case c.state >= messages.MeshReady && c.refusals > 0:
		return "it waits for room in gpu_memory"
	case c.queue != nil && c.state < messages.Meshing && co.waits().Memory > 0:
		return "it waits for room in the memory budget"
	case c.queue != nil && c.place == 0:
		return fmt.Sprintf("it waits for %s, and is next", co.nameOf(c.queue))
	case c.queue != nil:
		return fmt.Sprintf("it waits for %s, behind %d other chunks", co.nameOf(c.queue), c.queue.ahead(c))
	case c.awayAt > 0:
		return "it is being made by a remote worker"
	case c.packed != nil:
		return "it waits for the GPU mesher to count its quads"
	}
	return map[messages.State]string{
		messages.Generating: "it is being loaded or generated",
		messages.Meshing:    "it is being meshed",
		messages.MeshReady:  "it waits for the other chunks of its edit",
		messages.Uploading:  "it waits for a frame to carry its mesh to the GPU",
	}[c.state]
}

func (co *Coordinator) nameOf(q *queue) string {
	return map[*queue]string{
		&co.toLoad: "its turn", &co.toGenerate: "a generate worker", &co.toMesh: "a mesh worker", &co.toUpload: "the upload budget",
		&co.toCount: "the GPU mesher", &co.toShare: "a generate worker or a remote one",
	}[q]
}

// ahead counts the chunks that go before c.
func (q *queue) ahead(c *chunk) int {
	count := 0
	for _, s := range q.slots {
		if s.before(q.slots[c.place].rank) {
			count++
		}
	}
	return count
}

func (co *Coordinator) list() *messages.ChunkList {
	list := &messages.ChunkList{}
	for key, c := range co.chunks {
		if c.state != messages.Renderable || c.sizeBytes > 0 {
			list.Chunks = append(list.Chunks, messages.ChunkState{Key: key, State: c.state})
		}
	}
	return list
}
