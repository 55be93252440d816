// The adapter for Cloudflare's CIRCL, from 1.5.0. The build tags no_slhdsa and no_xwing are for releases without
// SLH-DSA and X-Wing.
package main

import (
	"encoding"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"pqtrial"
)

func main() {
	adapter := pqtrial.Adapter{
		Library:       "circl",
		Version:       circlVersion(),
		Sets:          map[string]pqtrial.Handlers{},
		Can:           map[string]string{},
		Cannot:        map[string]string{},
		ParsesOutside: true,
	}
	addMLKEM(&adapter)
	addMLDSA(&adapter)
	addSLHDSA(&adapter)
	addXWing(&adapter)
	pqtrial.Serve(adapter)
}

func circlVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			// A folder that replaces the module does not say which version it is.
			if module.Path == "github.com/cloudflare/circl" && module.Replace == nil {
				return strings.TrimPrefix(module.Version, "v")
			}
		}
	}
	return "unknown"
}

// cannot gives one reason for several of a family's features.
func cannot(a *pqtrial.Adapter, family, features, reason string) {
	for _, feature := range strings.Fields(features) {
		a.Cannot[family+" "+feature] = reason
	}
}

// fromSeed derives a key pair. The schemes are documented to refuse a seed of the wrong size by panicking with
// wrongSize; any other panic stays one.
func fromSeed[PK, SK any](derive func([]byte) (PK, SK), seed []byte, wrongSize error) (pk PK, sk SK, err error) {
	defer func() {
		if cause := recover(); cause == wrongSize {
			err = wrongSize
		} else if cause != nil {
			panic(cause)
		}
	}()
	pk, sk = derive(seed)
	return pk, sk, nil
}

// keyPair encodes the result of key generation.
func keyPair(pk, sk encoding.BinaryMarshaler, refusal error) (pqtrial.Outputs, error) {
	if refusal != nil {
		return pqtrial.Outputs{}, pqtrial.Refused(refusal)
	}
	public, publicErr := pk.MarshalBinary()
	private, privateErr := sk.MarshalBinary()
	if err := errors.Join(publicErr, privateErr); err != nil {
		return pqtrial.Outputs{}, fmt.Errorf("encoding a new key: %w", err)
	}
	return pqtrial.Outputs{PK: public, SK: private}, nil
}
