# What the scenes share. They print lines for `yonder block set`, moved by the variables X, Y and Z.

function put(x, y, z, name) { print X + x, Y + y, Z + z, name }

function box(x0, y0, z0, x1, y1, z1, name,    x, y, z) {
  for (x = x0; x <= x1; x++) for (z = z0; z <= z1; z++) for (y = y0; y <= y1; y++) put(x, y, z, name)
}

function abs(v) { return v < 0 ? -v : v }
function min(a, b) { return a < b ? a : b }
function max(a, b) { return a > b ? a : b }

# A number from 0 to 1 for a place. Unlike rand, it is the same in every awk.
function chance(x, z, salt,    v) {
  v = sin(x * 12.9898 + z * 78.233 + salt * 37.719) * 43758.5453
  return abs(v - int(v))
}

function pick(list, x, z, salt,    names, count) {
  count = split(list, names, " ")
  return names[1 + int(count * chance(x, z, salt))]
}
