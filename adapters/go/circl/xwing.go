//go:build !no_xwing

package main

import (
	"github.com/cloudflare/circl/kem/xwing"

	"pqtrial"
)

func addXWing(a *pqtrial.Adapter) { addKEM(a, "X-Wing", xwing.Scheme()) }
