package work

import "sync"

// Progress is told how many of a job's steps are done. It may be nil.
type Progress func(done, total int)

// Counting returns the function to call after each step, from any goroutine.
// The progress is told of one step at a time, in order.
func (p Progress) Counting(total int) (step func()) {
	if p == nil {
		return func() {}
	}
	var mutex sync.Mutex
	done := 0
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		done++
		p(done, total)
	}
}
