package replay

import "flag"

// A fixed seed makes each run the same. Pass -rapid.seed=0 for a random one.
func init() { _ = flag.Set("rapid.seed", "1") }
