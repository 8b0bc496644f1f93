# Linux on arm64, under qemu, with lavapipe emulated too.

try_arm64() {
  local program root
  program=$PWD/$(packaging/build linux-arm64) root=$(packaging/root arm64)
  start_trial arm64
  yonder() {
    env "${home[@]}" VK_DRIVER_FILES="$(echo "$root"/usr/share/vulkan/icd.d/lvp_icd*.json)" MESA_SHADER_CACHE_DIR="$root.shaders" \
      qemu-aarch64 -cpu cortex-a72 -L "$root" "$program" "$@"
  }
  GOARCH=arm64 try_terrain_hashes qemu-aarch64
  try_worlds
  try_joining
  try_shot
  lighter=(--set render_scale=0.25 --set horizon=256) # Emulated frames take seconds, and streaming waits on them.
  try_window
}
