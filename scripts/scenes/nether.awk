# A cavern over a sea of lava at y = 0, with a crimson wood, a warped one and a brick bridge.

function rolling(x, z, s) {
  return sin(x / 31 + s + 1.7 * sin(z / 47)) + sin(z / 27 - s + 1.3 * sin(x / 39)) + 0.45 * sin(x / 11 + z / 14 + s) * sin(z / 9 - x / 17) + 0.16 * sin(x / 3.1 + s) * sin(z / 3.7)
}

function closing(x, z) { return max(sqrt(x * x + z * z) - 170, 0) }
function column(x, z) { return 90 * max(sin(x / 23 + 2) * sin(z / 29 + 1) - 0.8, 0) ^ 1.5 * 5 }
function floor_at(x, z) { return int(rolling(x, z, 0.4) * 9 + closing(x, z) + column(x, z) + 100) - 102 }
function roof_at(x, z) { return int(66 + rolling(z, x, 2) * 8 - closing(x, z) - column(x, z)) }

function fungus(x, y, z, kind,    high, dx, dy, dz) {
  high = y + 6 + int(6 * chance(x, z, 4))
  for (dx = -2; dx <= 2; dx++) for (dz = -2; dz <= 2; dz++) for (dy = -2; dy <= 1; dy++)
    if (abs(dx) + abs(dz) < 4 - max(dy, 0) * 2) put(x + dx, high + dy, z + dz, chance(x + dx, z + dz, dy) < 0.07 ? "shroomlight" : (kind == "warped" ? kind : "nether") "_wart_block")
  box(x, y, z, x, high, z, kind "_stem")
}

BEGIN {
  for (x = -215; x <= 215; x++) for (z = -215; z <= 215; z++) {
    if (closing(x, z) > 45) continue
    low = floor_at(x, z); high = roof_at(x, z)
    if (low >= high) { box(x, 20, z, x, 50, z, "netherrack"); continue }
    wood = x < -20 && z < 30 ? "crimson" : x > 12 + 6 * chance(x, z, 3) ? "warped" : ""
    ground = low < 3 ? (chance(x, z, 1) < 0.25 ? "magma_block" : "blackstone") : wood != "" ? wood "_nylium" : "netherrack"
    box(x, max(low - 8, -2), z, x, max(low - 1, -1), z, "netherrack")
    put(x, max(low, 0), z, low < 0 ? "lava" : ground)
    box(x, high, z, x, high + 8, z, "netherrack")
    luck = chance(x, z, 2)
    if (low >= 3 && high - low > 20) {
      if (wood != "" && luck < 0.008) trees[++treeCount] = x " " low + 1 " " z " " wood
      else if (luck < 0.011) put(x, low + 1, z, wood == "warped" ? "soul_fire" : "fire")
      else if (wood != "" && luck < 0.15) put(x, low + 1, z, wood "_roots")
    }
    if (luck > 0.9993) for (i = 0; i < 26; i++) box(x + int(5 * chance(x, i, 5)) - 2, high - int(6 * chance(x, i, 6) ^ 2) - 1, z - i % 3, x, high - 1, z - i % 3, "glowstone")
    if (luck > 0.5 && luck < 0.50012) box(x, max(low, 0) + 1, z, x + 1, high - 1, z, "lava")
  }
  for (i = 1; i <= treeCount; i++) { split(trees[i], at, " "); fungus(at[1], at[2], at[3], at[4]) }
  for (x = -170; x <= 170; x++) {
    bay = abs((x + 180) % 20 - 9.5)
    box(x, bay > 7 ? -1 : 24 - int(bay * bay / 9), -62, x, 26, -58, "nether_bricks")
    put(x, 27, -58, "nether_brick_fence"); put(x, 27, -62, "nether_brick_fence")
    if (x % 10 == 0) put(x, 28, -58, "lantern")
  }
}
