# A Debian 13 that starts with nothing but make. The other ports take its Wine and its compositor.

# in_debian13 runs a command there, in this folder. Go, its caches and the display are this machine's.
in_debian13() {
  local root folder binds=()
  root=$("$checkout/packaging/root" debian13)
  for folder in /tmp "$checkout" "$shared" "$(go env GOCACHE)" "$(go env GOMODCACHE)"; do binds+=(--bind "$folder" "$folder"); done
  bwrap --die-with-parent --bind "$root" / --dev /dev --proc /proc --ro-bind /sys /sys --ro-bind "$(go env GOROOT)" /usr/local/go "${binds[@]}" \
    env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/go/bin:/usr/sbin:/usr/bin DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY" \
    GOCACHE="$(go env GOCACHE)" GOMODCACHE="$(go env GOMODCACHE)" GOFLAGS=-buildvcs=false "$@"
}

try_debian13() {
  go mod download
  local source=$results/debian13/yonder
  mkdir -p "$source" && ln -s "$shared" "$source/../shared"
  git ls-files -z --cached --others --exclude-standard | tar -c --null -T - --ignore-failed-read | tar -xC "$source"
  start_trial debian13
  in_debian13 env DISPLAY= make -C "$source" run ARGS="--size 320x180 ${small[*]}" >>log.txt 2>&1
  [ -s "$source/yonder.png" ]

  yonder() { in_debian13 env "${home[@]}" "$source/bin/yonder" "$@"; }
  try_worlds
  try_shot
  try_joining try_joined_shot
  try_window
  [ "${FULL:-}" ] || return 0
  (cd "$checkout" && scripts/setup test) && mkdir -p "$source/.tools" && cp -r "$checkout/.tools/prismarine" "$source/.tools"
  in_debian13 env DISPLAY= make -C "$source" test
}
