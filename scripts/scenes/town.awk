# A round town on level ground, whose top block is at y = 0: lit streets, houses, gardens and a hall with stained glass.

function street_lamp(x, z) {
  put(x, 1, z, "stone_brick_wall")
  box(x, 2, z, x, 3, z, "spruce_fence")
  put(x, 4, z, "lantern")
}

function tree(x, z, leaves,    dx, dy, dz) {
  for (dx = -3; dx <= 3; dx++) for (dy = -2; dy <= 2; dy++) for (dz = -3; dz <= 3; dz++)
    if (dx * dx + 2 * dy * dy + dz * dz < 9 + 3 * chance(x + dx, z + dz, dy)) put(x + dx, 6 + dy, z + dz, leaves)
  box(x, 1, z, x, 5, z, "oak_log")
}

# A house lies along x, or with turned along z. These two take its own axes.
function house_put(along, y, across, name) { turned ? put(HX + across, y, HZ + along, name) : put(HX + along, y, HZ + across, name) }
function house_stairs(kind, rising) { return kind "_stairs[facing=" (turned ? (rising ? "east" : "west") : (rising ? "south" : "north")) "]" }

function house(x, z,    long, wide, floors, top, wall, roof, a, b, y, edge, corner, name) {
  HX = x; HZ = z; turned = chance(x, z, 1) < 0.5
  long = 5 + 2 * int(2 * chance(x, z, 2)); wide = 3 + 2 * int(1.7 * chance(x, z, 3)); floors = 1 + int(2.5 * chance(x, z, 4)); top = 4 * floors
  wall = pick("white_terracotta white_concrete smooth_sandstone bricks calcite birch_planks", x, z, 5)
  roof = pick("brick dark_oak spruce deepslate_tile granite", x, z, 6)
  for (a = -long; a <= long; a++) for (b = -wide; b <= wide; b++) for (y = 0; y <= top + wide - abs(b); y++) {
    corner = abs(a) == long && abs(b) == wide; edge = abs(a) == long || abs(b) == wide
    if (!edge) name = y % 4 == 0 && y <= top ? "oak_planks" : ""
    else if (corner || y % 4 == 0 && y > 0 && y <= top) name = "stripped_spruce_log"
    else if (y <= 1) name = "stone_bricks"
    else name = y < top && y % 4 >= 2 && abs(abs(b) == wide ? a : b) % 4 == (abs(b) == wide ? 2 : 1) ? "glass" : wall
    if (name != "") house_put(a, y, b, name)
    # Some windows have a lamp just behind them.
    if (name == "glass" && y % 4 == 2 && chance(x + a, z + b, y) < 0.22) house_put(a - int(a / long), y, b - int(b / wide), "glowstone")
  }
  for (a = -long - 1; a <= long + 1; a++) for (b = -wide - 1; b <= wide + 1; b++)
    house_put(a, top + wide + 1 - abs(b) - (b == 0), b, b == 0 ? "stripped_spruce_log" : house_stairs(roof, b < 0))
  for (y = 1; y <= 2; y++) house_put(0, y, wide, "spruce_planks")
  house_put(0, 4, wide + 1, "spruce_fence"); house_put(0, 3, wide + 1, "lantern[hanging=true]")
  for (y = 0; y < floors; y++) if (chance(x, z, 7 + y) < 0.75) for (a = -3; a <= 3; a += 6) house_put(a, 4 * y + 1, 0, "glowstone")
}

function garden(x, z,    i, dx, dz) {
  for (i = 0; i < 40; i++) put(x - 8 + int(17 * chance(x, z, i)), 1, z - 8 + int(17 * chance(z, x, i)), pick("poppy dandelion cornflower short_grass", x, z, -i))
  for (dx = -4; dx <= 4; dx += 8) for (dz = -4; dz <= 4; dz += 8) tree(x + dx, z + dz, pick("oak_leaves birch_leaves cherry_leaves", x + dx, z + dz, 0))
  put(x, 1, z, "soul_lantern")
}

# A side window is a column of diamonds, in warm colours and cool ones by turns.
function pane(x, y,    dyes) {
  split(int((x + 21) / 7) % 2 ? "yellow orange red blue" : "yellow light_blue blue purple", dyes, " ")
  return dyes[1 + int(abs((y - 3) % 6 - 2.5)) + int(abs((x + 21) % 7 - 3.5))] "_stained_glass"
}

function rose(y, z,    ring, petal) {
  ring = sqrt(y * y + z * z); petal = cos(8 * atan2(y, z)) > 0
  return (ring < 1.5 ? "yellow" : ring < 2.5 ? "orange" : ring > 5.5 ? "blue" : petal ? "red" : "light_blue") "_stained_glass"
}

# The hall runs along x, so the sun comes through its southern windows for most of the day.
function hall(    x, y, z, bay, ring) {
  for (x = -21; x <= 21; x++) for (z = -9; z <= 9; z++) {
    put(x, 0, z, abs(z) >= 7 || abs(x) > 19 ? "polished_deepslate" : (x + z) % 2 ? "polished_andesite" : "smooth_stone")
    for (y = 1; y <= 26 - abs(z); y++) {
      bay = abs((x + 21) % 7 - 3.5); ring = sqrt(z * z + (y - 13) * (y - 13))
      if (abs(z) == 9) put(x, y, z, bay < 2 && y >= 3 && y <= 15 - int(bay) ? pane(x, y) : "stone_bricks")
      else if (abs(x) == 21 && ring < 6.5) put(x, y, z, rose(y - 13, z))
      else if (abs(x) == 21) put(x, y, z, x < 0 && abs(z) <= 1 && y <= 4 ? "air" : "stone_bricks")
      else if (x % 7 == 0 && (abs(z) == 8 || y >= 24 - abs(z))) put(x, y, z, "smooth_sandstone")
      else if (y == 26 - abs(z)) put(x, y, z, "spruce_planks")
    }
    put(x, 27 - abs(z), z, z == 0 ? "deepslate_tiles" : "deepslate_tile_stairs[facing=" (z < 0 ? "south" : "north") "]")
    if (x % 7 == 0 && abs(x) < 21 && abs(z) == 7) { put(x, 10, z, "dark_oak_fence"); put(x, 9, z, "lantern[hanging=true]") }
    if (x % 3 == 0 && x > 0 && x < 14 && abs(z) > 1 && abs(z) < 7) put(x, 1, z, "spruce_stairs[facing=west]")
    if (x % 7 == 0 && abs(x) < 21 && z == 0) { box(x, 12, z, x, 23, z, "chain"); put(x, 11, z, "lantern[hanging=true]") }
  }
  box(16, 1, -4, 20, 1, 4, "polished_andesite"); box(18, 2, -1, 18, 2, 1, "gold_block")
  for (z = -3; z <= 3; z += 6) { put(18, 2, z, "stone_brick_wall"); put(18, 3, z, "lantern") }
  box(22, 1, -17, 28, 34, -11, "stone_bricks"); box(23, 35, -16, 27, 37, -12, "sea_lantern")
  for (y = 0; y < 12; y++) box(22 + int(y / 3), 38 + y, -17 + int(y / 3), 28 - int(y / 3), 38 + y, -11 - int(y / 3), "oxidized_copper")
}

BEGIN {
  for (i = -6; i < 6; i++) for (j = -6; j < 6; j++) {
    x = 26 * i + 13; z = 26 * j + 13
    if (sqrt(x * x + z * z) > 135 + 35 * chance(i, j, 0)) continue
    square = abs(x) < 45 && abs(z) < 20
    for (dx = -13; dx <= 13; dx++) for (dz = -13; dz <= 13; dz++)
      if (square || max(abs(dx), abs(dz)) > 10) put(x + dx, 0, z + dz, pick("cobblestone andesite stone_bricks gravel", x + dx, z + dz, 0))
    if (square) { for (dx = -6; dx <= 7; dx += 13) street_lamp(x + dx, z + (z < 0 ? -1 : 1)); continue }
    street_lamp(x - 10, z - 10); street_lamp(x + 10, z + 3); street_lamp(x + 3, z + 10)
    if (chance(i, j, 1) < 0.16) garden(x, z); else house(x, z)
  }
  hall()
}
