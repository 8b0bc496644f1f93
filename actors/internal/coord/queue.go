package coord

// rank orders waiting chunks: by falling priority, then by rising order.
type rank struct {
	priority float32
	order    uint64
}

func (r rank) before(other rank) bool {
	return r.priority > other.priority || r.priority == other.priority && r.order < other.order
}

// queue is a heap from which any chunk can be removed. Ranks lie in the heap
// itself, so that sifting compares without following pointers.
type queue struct{ slots []slot }

type slot struct {
	rank
	chunk *chunk
}

func (q *queue) len() int { return len(q.slots) }

// best returns the priority of the first chunk, or -1 if there is none.
func (q *queue) best() float32 {
	if len(q.slots) == 0 {
		return -1
	}
	return q.slots[0].priority
}

func (q *queue) first() *chunk { return q.slots[0].chunk }

func (q *queue) push(c *chunk) {
	c.queue = q
	q.slots = append(q.slots, slot{})
	q.settle(len(q.slots)-1, slot{c.rank(), c})
}

func (q *queue) remove(c *chunk) {
	end := len(q.slots) - 1
	last := q.slots[end]
	q.slots[end] = slot{}
	q.slots, c.queue = q.slots[:end], nil
	if last.chunk != c {
		q.settle(int(c.place), last)
	}
}

// rerank moves a chunk whose rank may have changed, if it waits in a queue.
func rerank(c *chunk) {
	if c.queue != nil {
		c.queue.settle(int(c.place), slot{c.rank(), c})
	}
}

// settle puts s into the heap, which has a gap at i.
func (q *queue) settle(i int, s slot) {
	for i > 0 && s.before(q.slots[(i-1)/2].rank) {
		q.set(i, q.slots[(i-1)/2])
		i = (i - 1) / 2
	}
	for child := 2*i + 1; child < len(q.slots); child = 2*i + 1 {
		if child+1 < len(q.slots) && q.slots[child+1].before(q.slots[child].rank) {
			child++
		}
		if !q.slots[child].before(s.rank) {
			break
		}
		q.set(i, q.slots[child])
		i = child
	}
	q.set(i, s)
}

func (q *queue) set(i int, s slot) {
	q.slots[i] = s
	s.chunk.place = int32(i)
}
