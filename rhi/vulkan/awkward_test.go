package vulkan_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/vulkan"
)

const awkwardManifest = `{"file_format_version": "1.0.0", "layer": {
	"name": "VK_LAYER_YONDER_awkward", "type": "GLOBAL", "library_path": "./awkward.so", "api_version": "1.3.0",
	"implementation_version": "1", "description": "testdata/awkward_layer.c",
	"functions": {"vkGetInstanceProcAddr": "awkward_instance", "vkGetDeviceProcAddr": "awkward_device"}}}`

func TestAnAwkwardDriverCostsNoSwapchainsAndNoAllocations(t *testing.T) {
	dir := t.TempDir()
	if out, err := exec.Command("cc", "-shared", "-fPIC", "-o", filepath.Join(dir, "awkward.so"), "testdata/awkward_layer.c").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	check(t, os.WriteFile(filepath.Join(dir, "awkward.json"), []byte(awkwardManifest), 0o644))
	t.Setenv("VK_LAYER_PATH", dir)
	t.Setenv("VK_INSTANCE_LAYERS", "VK_LAYER_YONDER_awkward")
	t.Setenv("AWKWARD_LOG", filepath.Join(dir, "log"))

	window := openWindow(t)
	instance, err := vulkan.Open(vulkan.Options{Window: window.Handle()})
	check(t, err)
	defer instance.Close()
	dev, err := instance.NewDevice(rhi.DeviceDesc{})
	check(t, err)
	check(t, dev.OpenSurface())
	p := presenter{t: t, dev: dev}
	defer p.close()
	for frame := range 60 {
		if frame == 30 {
			window.SetSize(100, 80) // The picture keeps its size, so only the result can tell.
			window.GetSize()        // A round trip to the server.
		}
		check(t, p.show(64, 64))
		check(t, dev.Wait(dev.Submitted()))
	}
	log, err := os.ReadFile(filepath.Join(dir, "log"))
	check(t, err)
	between := regexp.MustCompile(`^C\d{30,31}C(\d+)D\d+$`).FindStringSubmatch(string(log))
	if between == nil || !strings.Contains(between[1][1:], between[1][:1]) {
		t.Errorf("want one new swapchain, and the old destroyed once an image of it has come round again; got %s", log)
	}
}
