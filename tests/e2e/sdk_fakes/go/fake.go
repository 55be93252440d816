// Does what a request's "act" says, to test the SDK. test_sdks.py lists the acts.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"pqtrial"
)

var (
	kept  []byte
	ended int
)

type transcript struct{ text []byte }

func (*transcript) Close() error {
	ended++
	return nil
}

func sign(r *pqtrial.Request) (pqtrial.Call, error) {
	var calls atomic.Uint32
	msg, act, no := r.Bytes("msg"), r.Text("act"), pqtrial.Refused(errors.New("no"))
	switch act {
	case "bad-key":
		return nil, no
	case "unsupported":
		r.Route = pqtrial.RNG
		return nil, pqtrial.Unsupported("not here")
	}
	return func() (pqtrial.Outputs, error) {
		count, out := calls.Add(1), pqtrial.Outputs{Sig: msg}
		switch {
		case act == "print":
			fmt.Println("noise")
		case act == "refuse", act == "refuse-second" && count == 2:
			return out, no
		case act == "alert":
			return pqtrial.Outputs{Sig: msg, Data: msg}, no
		case act == "own-error":
			return out, errors.New("broken")
		case act == "panic":
			panic("planted")
		case act == "wipe":
			r.Bytes("sk")[0] ^= 1
		case act == "allocate":
			kept = make([]byte, 1_000_000)
		case act == "sleep":
			time.Sleep(25 * time.Millisecond)
		case act == "die":
			os.Exit(9)
		case act == "count":
			out.Sig = fmt.Append(nil, count)
		case act == "ended":
			out.Sig = fmt.Append(nil, ended)
		case act == "append":
			session := r.Session.(*transcript)
			session.text = append(session.text, msg...)
			out.Sig = session.text
		}
		return out, nil
	}, nil
}

func main() {
	adapter := pqtrial.Adapter{
		Library: "fake",
		Version: "1",
		Sets:    map[string]pqtrial.Handlers{"ML-DSA-44": {"sign": sign}},
		Can:     map[string]string{"ML-DSA": "pure context"},
		Cannot:  map[string]string{"ML-KEM": "it only signs"},
	}
	if len(os.Args) == 1 {
		adapter.NewSession = func() io.Closer { return &transcript{} }
	}
	pqtrial.Serve(adapter)
}
