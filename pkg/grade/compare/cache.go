package compare

import (
	"os"
	"path"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

const cacheDir = bundle.CacheDir + "/replies-v1"

// reply is what a variant answered, through which API, and how long that took.
type reply struct {
	llm.Reply
	API       string
	LatencyMS float64
}

// cache keeps replies, a file each. A hit is right only if the server would be sent the same bytes, so a key
// covers the address, the model, the feature headers and the body. Errors are never kept.
type cache struct {
	dir   string
	fresh bool
	ready func() error
}

func newCache(dir string, fresh bool) *cache {
	// Any transaction makes git ignore the cache.
	return &cache{dir, fresh, sync.OnceValue(func() error { return bundle.Update(dir, func(*bundle.Tx) error { return nil }) })}
}

// get gives nil for a file that is missing or torn, which only means asking again.
func (c *cache) get(key string) *reply {
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	stored := &reply{}
	if data, _ := root.ReadFile(path.Join(cacheDir, key+".json")); c.fresh || json.Unmarshal(data, stored) != nil {
		return nil
	}
	return stored
}

func (c *cache) put(key string, got *reply) error {
	data, err := json.Marshal(got, json.FormatNilSliceAsNull(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = c.ready()
	}
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(cacheDir, 0o777); err != nil {
		return err
	}
	return root.WriteFile(path.Join(cacheDir, key+".json"), data, 0o600) // under --unredacted it holds production text
}
