package main

// #include "request.h"
import "C"

import "sync/atomic"

// mostCallsAtOnce keeps the library well below Go's fatal limit of 10,000
// threads. Further calls wait their turn.
const mostCallsAtOnce = 2048

var servers, idleServers atomic.Int32

func init() { addServer() }

func addServer() {
	if servers.Load() < mostCallsAtOnce {
		servers.Add(1)
		idleServers.Add(1)
		go serve()
	}
}

// serve performs requests for as long as the process lives.
func serve() {
	var r *C.request
	for {
		r = C.relay_exchange(r)
		// One server is always left idle, so that no call, least of all a cancel, waits for another.
		if idleServers.Add(-1) == 0 {
			addServer()
		}
		respond(r)
		idleServers.Add(1)
	}
}
