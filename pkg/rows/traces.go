package rows

import "errors"

func (f Files) traces(_ []string, yield func(*Item, error) bool) {
	yield(nil, errors.New("not plain rows"))
}
