package cli

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// progressLine is drawn on a terminal, once the work has taken long enough to be noticed. It is safe for goroutines.
type progressLine struct {
	env   *Env
	mutex sync.Mutex
	next  time.Time
	drawn bool
}

func (p *progressLine) draw(format string, args ...any) {
	const redraw = 100 * time.Millisecond
	if !p.env.Terminal {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now, due := p.env.Now(), p.next
	if now.Before(due) {
		return
	}
	if p.next = now.Add(redraw); !due.IsZero() {
		fmt.Fprintf(p.env.Stderr, "\r"+format+"\x1b[K", args...)
		p.drawn = true
	}
}

// counter returns a function that draws how often it has been called.
func (p *progressLine) counter(format string) func() {
	var done atomic.Int64
	return func() {
		if p.env.Terminal {
			p.draw(format, done.Add(1))
		}
	}
}

func (p *progressLine) clear() {
	if p.drawn {
		fmt.Fprint(p.env.Stderr, "\r\x1b[K")
		p.drawn = false
	}
}
