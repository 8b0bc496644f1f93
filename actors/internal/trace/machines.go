package trace

import (
	"strconv"
	"strings"
)

const (
	remotePrefix = "worker "
	ownProcess   = 1
	// Other machines are numbered above any track, as viewers take a track that is numbered like a process for its main thread.
	firstRemoteProcess = 1 << 20
)

// RemoteTrack names the track of one of a remote worker's threads. A worker is one stage.
func RemoteTrack(address string, thread int) string {
	return remotePrefix + address + "-" + strconv.Itoa(thread)
}

// machineOf returns the address of the worker that a stage is, if it is one.
func machineOf(stage string) (address string, remote bool) {
	return strings.CutPrefix(stage, remotePrefix)
}

// processOf returns the process of a track, naming another machine's in the trace the first time.
func (e *encoder) processOf(track string) int64 {
	address, remote := machineOf(StageOf(track))
	if !remote {
		return ownProcess
	}
	if e.processes[address] == 0 {
		e.processes[address] = int64(firstRemoteProcess + len(e.processes))
		e.raw(",\n{\"ph\":\"M\",\"pid\":").int(e.processes[address]).raw(`,"name":"process_name","args":{"name":`).name("yonder worker " + address).raw("}}")
	}
	return e.processes[address]
}
