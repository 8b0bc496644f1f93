# Native Wayland, under Debian 13's sway at 200%. Its screen is a window on the
# trial's display, which gives it a real keyboard and pointer. XWayland is off.

try_wayland() {
  program=$PWD/$(packaging/build linux-amd64-wayland)
  in_debian13 scripts/setup wine
  start_trial wayland
  runtime=$(mktemp -d)
  session=(XDG_RUNTIME_DIR="$runtime" SWAYSOCK="$runtime/sway" WLR_BACKENDS=x11 WLR_RENDERER=pixman)
  printf '%s\n' 'xwayland disable' 'swaybg_command -' 'default_border none' 'output * resolution 960x540 scale 2' >sway.conf
  in_debian13 env "${session[@]}" sway -c sway.conf >sway.txt 2>&1 &
  swaymsg() { in_debian13 env "${session[@]}" swaymsg -q "$@"; }
  trap 'swaymsg exit 2>/dev/null || true; rm -rf "$runtime"' EXIT
  await swaymsg nop
  await xdotool getactivewindow
  screen=$(xdotool getactivewindow)

  yonder() { in_debian13 env "${home[@]}" "${session[@]}" DISPLAY= WAYLAND_DISPLAY=wayland-1 "$program" "$@"; }
  try_worlds
  try_shot
  try_window swaymsg kill
  try_pointer_and_hiding
}

try_pointer_and_hiding() {
  open_client play --world made --set vsync=true
  xdotool key e
  logged 'screen: palette'
  await is_drawn palette.png
  xdotool mousemove --window "$screen" 779 49 mousemove --window "$screen" 780 50 click 1 # The Close button, in pixels.
  logged 'screen: playing'

  # A window on another workspace is asked for no frames. It must still answer, and draw again when it is back.
  swaymsg workspace 2
  logged 'screen: paused'
  swaymsg workspace 1
  await is_drawn shown-again.png
  swaymsg workspace 2
  sleep 2 # Long enough for presenting to block, if it were going to.
  swaymsg '[title="Yonder"] kill'
  await has_ended
  wait "$client"
}
