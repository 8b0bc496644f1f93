package vulkan

const (
	loaderName        = "vulkan-1.dll"
	installLoader     = installDriver
	installDriver     = "install the latest driver from your GPU's maker (AMD, Intel or NVIDIA), which brings Vulkan with it"
	installValidation = "install the Vulkan SDK"
)
