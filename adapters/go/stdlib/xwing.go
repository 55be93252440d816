package main

import (
	"bytes"
	"crypto/fips140"
	"crypto/hpke"
	"io"
	"reflect"
	"slices"
	"unsafe"

	"pqtrial"
)

// crypto/hpke exports X-Wing's keys, but only secrets that HPKE has derived from the KEM's. These are the methods
// that its NewSender and NewRecipient call. Each takes the pointer that the key's interface holds.

//go:linkname encapsulate crypto/hpke.(*hybridPublicKey).encap
func encapsulate(pk unsafe.Pointer) (ss, ct []byte, err error)

//go:linkname decapsulate crypto/hpke.(*hybridPrivateKey).decap
func decapsulate(sk unsafe.Pointer, ct []byte) (ss []byte, err error)

// setRandomSource replaces the whole program's source, and nil restores it.
//
//go:linkname setRandomSource crypto/internal/rand.SetTestingReader
func setRandomSource(io.Reader)

type xwing struct{ hpke.KEM }

func addXWing(a *pqtrial.Adapter) {
	x := xwing{hpke.MLKEM768X25519()}
	a.Sets["X-Wing"] = pqtrial.Handlers{"keygen": x.keygen, "encaps": x.encaps, "decaps": x.decaps}
	a.Can["X-Wing"] = "keygen-seed keygen-random key-expanded encaps-random"
	if fips140.Version() == "v1.0.0" {
		a.Cannot["X-Wing encaps-given"] = "with GOFIPS140=v1.0.0 the random source cannot be replaced"
	} else {
		a.Can["X-Wing"] += " encaps-given"
	}
	a.Cannot["X-Wing check-pk"] = "a key is checked when it is parsed, not by a call of its own"
	a.Cannot["X-Wing check-sk"] = a.Cannot["X-Wing check-pk"]
}

func (x xwing) keygen(r *pqtrial.Request) (pqtrial.Call, error) {
	newKey := x.GenerateKey
	if seed := r.Bytes("seed"); seed != nil {
		newKey = func() (hpke.PrivateKey, error) { return x.NewPrivateKey(seed) }
	}
	return func() (pqtrial.Outputs, error) {
		key, err := newKey()
		if err != nil {
			return pqtrial.Outputs{}, pqtrial.Refused(err)
		}
		sk, err := key.Bytes()
		return pqtrial.Outputs{PK: key.PublicKey().Bytes(), SK: sk}, pqtrial.Refused(err)
	}, nil
}

func (x xwing) encaps(r *pqtrial.Request) (pqtrial.Call, error) {
	key, err := x.NewPublicKey(r.Bytes("pk"))
	if err != nil {
		return nil, pqtrial.Refused(err)
	}
	r.Route = pqtrial.Internal
	pk := reflect.ValueOf(key).UnsafePointer()
	call := func() (pqtrial.Outputs, error) {
		ss, ct, err := encapsulate(pk)
		return pqtrial.Outputs{CT: ct, SS: ss}, pqtrial.Refused(err)
	}
	if r.Has("m") {
		return withEseed(r, call)
	}
	return call, nil
}

// withEseed makes an encapsulation draw the request's m.
func withEseed(r *pqtrial.Request, call pqtrial.Call) (pqtrial.Call, error) {
	if r.Has("threads") {
		return nil, pqtrial.Unsupported("m is given through a random source that all threads share")
	}
	eseed, err := r.Sized("m", 64)
	if err != nil {
		return nil, err
	}
	r.Route = pqtrial.RNG
	// Go draws X25519's half first, as the draft's section 5.4 does, but eseed has it last.
	drawn := slices.Concat(eseed[32:], eseed[:32])
	return func() (pqtrial.Outputs, error) {
		setRandomSource(bytes.NewReader(drawn))
		defer setRandomSource(nil)
		return call()
	}, nil
}

func (x xwing) decaps(r *pqtrial.Request) (pqtrial.Call, error) {
	key, err := x.NewPrivateKey(r.Bytes("sk"))
	if err != nil {
		return nil, pqtrial.Refused(err)
	}
	r.Route = pqtrial.Internal
	sk, ct := reflect.ValueOf(key).UnsafePointer(), r.Bytes("ct")
	return func() (pqtrial.Outputs, error) {
		ss, err := decapsulate(sk, ct)
		return pqtrial.Outputs{SS: ss}, pqtrial.Refused(err)
	}, nil
}
