// The adapter for Go's standard library: ML-KEM and X-Wing from Go 1.26, and ML-DSA from Go 1.27.
package main

import (
	"runtime"
	"strings"

	"pqtrial"
)

const seedsOnly = "a private key is its seed; only Go's own tests can load an expanded one"

func main() {
	adapter := pqtrial.Adapter{
		Library:       "go",
		Version:       strings.TrimPrefix(runtime.Version(), "go"),
		Sets:          map[string]pqtrial.Handlers{},
		Can:           map[string]string{},
		Cannot:        map[string]string{"SLH-DSA": "the standard library does not have it"},
		ParsesOutside: true,
	}
	addMLKEM(&adapter)
	addMLDSA(&adapter)
	addXWing(&adapter)
	pqtrial.Serve(adapter)
}
