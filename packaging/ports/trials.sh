# What every port must do. Each defines the function yonder, and starts in an empty folder.

readonly small=(--preset low --set horizon=1024 --set detail=32)
lighter=()

# await runs a command until it succeeds. Emulated ports are slow, so it is patient.
await() {
  local deadline=$((SECONDS + ${PATIENCE:-600}))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { echo "Gave up waiting for: $*" >&2 && return 1; }
    sleep 0.2
  done
}

# use_worlds makes a world, edits it, reopens it and imports one. It prints blocks of both.
use_worlds() {
  echo '5 200 -7 oak_stairs[facing=east]' | yonder block set --world made --seed 7 >&2
  yonder block fill --world made --from=0,201,0 --to=40,201,0 gold_block >&2
  yonder world check --world made >&2
  yonder world backup --world made copy >&2
  { echo 5 200 -7 && echo 40 201 0 && seq -f '1000 %g -3000' -64 300; } | yonder block get --world copy

  cp -r --no-preserve=mode "$shared/anvil/numeric-1.12.2" minecraft
  yonder import minecraft --world imported >&2
  cut -f1-3 minecraft/expected.tsv | yonder block get --world imported
} 2>>log.txt

try_worlds() {
  use_worlds >worlds.txt
  grep -q gold_block worlds.txt
  diff "$reference/worlds.txt" worlds.txt
}

take_shot() { yonder shot --world made --out shot.png --size 320x180 "${small[@]}" >>log.txt 2>&1; }

# is_like_reference allows for another driver's rounding, and no more.
is_like_reference() { convert "$reference/shot.png" "$1" -compose difference -composite -format '%[fx:mean < 0.01]' info: | grep -q 1; }

try_shot() {
  take_shot
  is_like_reference shot.png
  yonder shot --world made --out null.png --size 320x180 "${small[@]}" --backend null --json 2>>log.txt | jq -e '.cache.disk_hits > 0' >/dev/null
}

# try_joining reads and edits a world that this machine's build serves on loopback. Its arguments are a command to try with the invite.
try_joining() {
  env "${home[@]}" "$checkout/bin/yonder" serve --world served --seed 7 --listen 127.0.0.1:0 >invite.txt 2>>log.txt &
  local server=$! invite
  await grep -q yonder:// invite.txt
  invite=$(head -1 invite.txt)
  echo '5 200 -7 gold_block' | yonder block set --join "$invite" >>log.txt 2>&1
  echo '5 200 -7' | yonder block get --join "$invite" 2>>log.txt | grep -q gold_block
  "${@:-true}" "$invite"
  kill -INT $server
  wait $server
}

try_joined_shot() {
  yonder shot --join "$1" --out joined.png --size 320x180 "${small[@]}" >>log.txt 2>&1
  is_like_reference joined.png
}

# try_terrain_hashes runs the generator's test of its released terrain. Usage: GOOS=… GOARCH=… try_terrain_hashes RUNNER...
try_terrain_hashes() {
  local program=$PWD/gen.test.exe
  CGO_ENABLED=0 go test -C "$checkout" -trimpath -c -o "$program" ./world/gen
  (cd "$checkout/world/gen" && "$@" "$program" -test.v -test.run NeverChanges) >terrain.txt 2>&1
  grep -q -- '--- PASS' terrain.txt
}

# open_client starts the client, and waits until its view has settled.
open_client() {
  : >client.txt
  yonder "$@" --verbose --set frame_cap=10 "${small[@]}" "${lighter[@]}" >>client.txt 2>&1 &
  client=$! awaited=0
  logged 'streaming: settled'
}

has_ended() { ! kill -0 "$client"; }

# new_line prints the number of the first line that has the text, after the last one awaited.
new_line() { awk -v after="$awaited" -v text="$1" 'NR > after && index($0, text) { print NR; found = 1; exit } END { exit !found }' client.txt; }

has_logged_or_ended() { new_line "$1" || has_ended; }

# logged waits for the client to log the text.
logged() { await has_logged_or_ended "$1" && awaited=$(new_line "$1"); }

# is_drawn saves the active window, and succeeds if it shows the world. The interface alone has as many colours, but is darker.
is_drawn() { import -window "$(xdotool getactivewindow)" "$1" && [ "$(identify -format '%[fx:mean > 0.2]' "$1")" = 1 ] && [ "$(identify -format %k "$1")" -gt 2000 ]; }

# try_window plays in a window, and presses a key. Its arguments are a command that asks the window to close.
try_window() {
  open_client play --world made --size 320x180
  await is_drawn window.png
  xdotool key Escape
  logged 'screen: paused'
  "${@:-close_window}"
  wait "$client"
}

close_window() { xdotool key alt+F4; }
