package main

import (
	"debug/elf"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestBinaryNeedsOnlyTheSystemsLibraries(t *testing.T) {
	file, err := elf.Open(newUser(t).command().Path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	libraries, err := file.ImportedLibraries()
	if err != nil || len(libraries) == 0 {
		t.Fatalf("no libraries were read: %v", err)
	}
	allowed := regexp.MustCompile(`^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s|X\w+|vulkan))\.so`)
	for _, library := range libraries {
		if !allowed.MatchString(library) {
			t.Errorf("the binary needs %s", library)
		}
	}
}

func TestServersBuildHasNoWindowLayer(t *testing.T) {
	// With -export the packages are compiled, and nearly all are in the cache by now.
	packages, err := exec.Command("go", "list", "-trimpath", "-tags=server", "-export", "-deps", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, packages)
	}
	if found := regexp.MustCompile(`(?m)^github\S*(glfw|imgui)\S*$`).FindAll(packages, -1); found != nil {
		t.Errorf("the server's build has %s", found)
	}
}

// The hint for newcomers names the key.
func TestAKeyThatTheKeyboardLacksCanBeBound(t *testing.T) {
	g := newDesktop(t, "640x400").play("play", "--backend", "null", "--size", "640x400", "--set", "keys.forward=world-2")
	g.interrupt(os.Interrupt)
}

func TestFullScreenStaysUpWithoutTheFocus(t *testing.T) {
	d := newDesktop(t, "640x400")
	d.manageWindows()
	other := exec.Command("xlogo", "-name", "other")
	other.Env = []string{d.display}
	if err := other.Start(); err != nil {
		t.Fatal(err)
	}
	stopAtEnd(t, other)
	otherWindow := d.xdo("search --sync --onlyvisible --classname other")
	g := d.play("play", "--backend", "null", "--set", "fullscreen=true")
	g.until("the full screen has the focus", func() bool {
		return strings.Contains(g.xdo("getwindowgeometry %s", g.window), "640x400") && g.xdo("getwindowfocus -f") == g.window
	})
	g.xdo("windowactivate --sync %s", otherWindow)
	g.await("screen: paused")
	// The window manager takes requests in order, so it has by then dealt with any to minimise.
	g.xdo("windowmove --sync %s 50 50", otherWindow)
	if visible := g.xdo("search --onlyvisible --classname ^(yonder|other)$"); !strings.Contains(visible, g.window) {
		t.Error("the window was minimised")
	}
	g.interrupt(os.Interrupt)
}
