package vulkan_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yonder/yonder/rhi"
	"github.com/yonder/yonder/rhi/vulkan"
)

func TestWhatIsMissingComesWithItsPackage(t *testing.T) {
	for variable, remedy := range map[string]string{
		"VK_DRIVER_FILES": "mesa-vulkan-drivers",
		"VK_LAYER_PATH":   "vulkan-validationlayers",
	} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, filepath.Join(t.TempDir(), "nothing.json"))
			instance, err := vulkan.Open(vulkan.Options{Validate: true})
			if err == nil {
				defer instance.Close()
				_, err = instance.Adapters()
			}
			if e, ok := errors.AsType[*rhi.Error](err); !ok || e.Code != rhi.CodeUnsupported || !strings.Contains(e.Hint, remedy) {
				t.Errorf("want a hint to install %s, got %#v", remedy, err)
			}
		})
	}
}

func TestADamagedPipelineCacheIsRewritten(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "pipelines")
	run := func() (path string, contents []byte) {
		instance, err := vulkan.Open(vulkan.Options{PipelineCacheDir: dir})
		check(t, err)
		defer instance.Close()
		dev, err := instance.NewDevice(rhi.DeviceDesc{})
		check(t, err)
		check(t, dev.Close())
		files, err := os.ReadDir(dir)
		check(t, err)
		path = filepath.Join(dir, files[0].Name())
		contents, err = os.ReadFile(path)
		check(t, err)
		return path, contents
	}
	path, whole := run()
	for _, damaged := range [][]byte{nil, whole[:len(whole)/2], append(bytes.Clone(whole), 1)} {
		check(t, os.WriteFile(path, damaged, 0o644))
		if _, again := run(); !bytes.Equal(again, whole) {
			t.Errorf("a cache of %d damaged bytes became %d, want %d", len(damaged), len(again), len(whole))
		}
	}
}
