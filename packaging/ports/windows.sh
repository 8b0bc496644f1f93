# Windows, under Debian 13's Wine 10. Wine 8 cannot run Go's runtime.
# No server is joined: Go opens every UDP socket with SIO_UDP_NETRESET, which Windows has and Wine 10 refuses.

wine() { in_debian13 env WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' wine "$@"; }

try_windows() {
  program=$PWD/$(packaging/build windows-amd64)
  in_debian13 scripts/setup wine
  start_trial windows
  appdata=$("$checkout/packaging/root" debian13)/root/.wine/drive_c/users/root/AppData
  rm -rf "$appdata"/{Roaming,Local}/yonder
  # Wine's own processes would otherwise start again for each command, and hold its output open.
  wine wineboot >>log.txt 2>&1
  wine cmd /c 'ping -n 3600 127.0.0.1' >/dev/null 2>&1 &
  trap 'in_debian13 wineserver -k || true' EXIT

  yonder() { wine "$program" "$@"; }
  GOOS=windows try_terrain_hashes wine
  try_worlds
  try_shot
  try_terminal
  try_window try_full_screen
  try_double_click
}

# Given a terminal, Wine gives the program a Windows console. Text and the exit status must come through it.
try_terminal() {
  local status=0
  in_debian13 env WINEDEBUG=-all program="$program" script -qec 'wine "$program" world info --world Ελλάδα' terminal.txt >/dev/null </dev/null || status=$?
  [ $status = 2 ] && grep -q Ελλάδα terminal.txt
}

has_size() { xdotool getactivewindow getwindowgeometry | grep -q "Geometry: $1"; }

try_full_screen() {
  xdotool key F11
  await has_size 1280x720
  xdotool key F11
  await has_size 320x180
  close_window
}

# Like Explorer, `start` gives the program a console of its own, which it must close.
try_double_click() {
  local log=$appdata/Roaming/yonder/log.txt
  mkdir -p "$appdata/Roaming/yonder"
  printf 'preset = "low"\r\nhorizon = 1024\r\ndetail = 32\r\nframe_cap = 10\r\n' >"$appdata/Roaming/yonder/settings.toml"
  wine start /wait /unix "$program" >>log.txt 2>&1 &
  client=$!
  await xdotool search --onlyvisible --name '^Yonder$'
  await is_drawn start-screen.png
  [ -z "$(xdotool search --onlyvisible --class conhost || true)" ]
  close_window
  wait "$client"

  echo 'horizon = "far"' >"$appdata/Roaming/yonder/settings.toml"
  { wine start /wait /unix "$program" || true; } >>log.txt 2>&1 &
  await xdotool search --onlyvisible --name 'Yonder has stopped'
  import -window root failure.png
  grep -q 'horizon cannot be' "$log"
}
