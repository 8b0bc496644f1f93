//go:build !windows

package vulkan

const (
	loaderName        = "libvulkan.so.1"
	installLoader     = "install it with `sudo apt install libvulkan1 mesa-vulkan-drivers`"
	installDriver     = "install your GPU's Vulkan driver; `sudo apt install mesa-vulkan-drivers` covers AMD, Intel and drawing in software"
	installValidation = "install it with `sudo apt install vulkan-validationlayers`"
)
