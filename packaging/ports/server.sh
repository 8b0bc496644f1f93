# The server's build, on a system that has nothing but the C library.

try_server() {
  program=$PWD/$(packaging/build linux-amd64-server)
  start_trial server
  local library
  libc=()
  for library in /lib64/ld-linux-x86-64.so.2 /lib/x86_64-linux-gnu/lib{c.so.6,m.so.6}; do libc+=(--ro-bind "$library" "$library"); done
  yonder() { env "${home[@]}" bwrap "${libc[@]}" --dev /dev --tmpfs /tmp --ro-bind "$program" /yonder --bind "$PWD" "$PWD" /yonder "$@"; }
  try_worlds
  try_joining
}
