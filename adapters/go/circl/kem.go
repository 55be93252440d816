package main

import (
	"github.com/cloudflare/circl/kem"
	"github.com/cloudflare/circl/kem/mlkem/mlkem1024"
	"github.com/cloudflare/circl/kem/mlkem/mlkem512"
	"github.com/cloudflare/circl/kem/mlkem/mlkem768"

	"pqtrial"
)

type kemScheme struct{ kem.Scheme }

// addKEM offers a family of KEMs, which all have CIRCL's one interface.
func addKEM(a *pqtrial.Adapter, family string, schemes ...kem.Scheme) {
	for _, scheme := range schemes {
		k := kemScheme{scheme}
		a.Sets[k.Name()] = pqtrial.Handlers{"keygen": k.keygen, "encaps": k.encaps, "decaps": k.decaps}
	}
	a.Can[family] = "keygen-seed keygen-random key-expanded encaps-given encaps-random"
	cannot(a, family, "check-pk check-sk", "it has no call whose purpose is to check a key")
}

func addMLKEM(a *pqtrial.Adapter) {
	addKEM(a, "ML-KEM", mlkem512.Scheme(), mlkem768.Scheme(), mlkem1024.Scheme())
	cannot(a, "ML-KEM", "key-seed", "a key does not keep its seed")
	cannot(a, "ML-KEM", "spki pkcs8", "its pki package has only signature keys")
}

func (k kemScheme) keygen(r *pqtrial.Request) (pqtrial.Call, error) {
	seed := r.Bytes("seed")
	return func() (pqtrial.Outputs, error) {
		if seed == nil {
			return keyPair(k.GenerateKeyPair())
		}
		return keyPair(fromSeed(k.DeriveKeyPair, seed, kem.ErrSeedSize))
	}, nil
}

func (k kemScheme) encaps(r *pqtrial.Request) (pqtrial.Call, error) {
	pk, err := k.UnmarshalBinaryPublicKey(r.Bytes("pk"))
	m := r.Bytes("m")
	return func() (out pqtrial.Outputs, err error) {
		if m == nil {
			out.CT, out.SS, err = k.Encapsulate(pk)
		} else {
			out.CT, out.SS, err = k.EncapsulateDeterministically(pk, m)
		}
		return out, pqtrial.Refused(err)
	}, pqtrial.Refused(err)
}

func (k kemScheme) decaps(r *pqtrial.Request) (pqtrial.Call, error) {
	sk, err := k.UnmarshalBinaryPrivateKey(r.Bytes("sk"))
	ct := r.Bytes("ct")
	return func() (pqtrial.Outputs, error) {
		ss, err := k.Decapsulate(sk, ct)
		return pqtrial.Outputs{SS: ss}, pqtrial.Refused(err)
	}, pqtrial.Refused(err)
}
