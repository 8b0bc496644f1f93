//go:build !windows

package main

// leaveOwnConsole is for Windows, where a double click opens a console.
func leaveOwnConsole([]string) (ended func(status int)) { return func(int) {} }
