package cli

import (
	"fmt"
	"strings"
	"sync"
	"time"
)

// progressBar draws on a terminal, once the work has taken long enough to be noticed.
type progressBar struct {
	env   *Env
	mutex sync.Mutex
	next  time.Time
	drawn bool
}

func (p *progressBar) draw(done, total int64) {
	const width, redraw = 30, 100 * time.Millisecond
	if !p.env.Terminal {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now, due := p.env.Now(), p.next
	if now.Before(due) {
		return
	}
	if p.next = now.Add(redraw); due.IsZero() {
		return
	}
	bar := ""
	if total > 0 {
		bar = fmt.Sprintf("[%-*s] ", width, strings.Repeat("#", int(width*min(done, total)/total)))
	}
	fmt.Fprintf(p.env.Stderr, "\rReading %s%d MB", bar, done/1e6)
	p.drawn = true
}

func (p *progressBar) clear() {
	if p.drawn {
		fmt.Fprint(p.env.Stderr, "\r\x1b[K")
	}
}
