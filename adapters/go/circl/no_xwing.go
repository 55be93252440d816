//go:build no_xwing

package main

import "pqtrial"

func addXWing(a *pqtrial.Adapter) { a.Cannot["X-Wing"] = "this release does not have it" }
