// @ts-check
const fs = require('fs')

const commands = {
  /** Lists a release's blocks, with their properties.
   * @param {string} release */
  blocks (release) {
    const registry = require('prismarine-registry')(release)
    const Block = require('prismarine-block')(registry)
    return registry.blocksArray.map(b => ({
      Name: b.name,
      Values: Object.fromEntries(b.states.map(s => [s.name, s.values ?? (s.type === 'bool' ? ['true', 'false'] : [])])),
      Defaults: Object.fromEntries(Object.entries(Block.fromStateId(b.defaultState, 0).getProperties()).map(([k, v]) => [k, String(v)]))
    }))
  },

  /** Lists the numeric ids of a release from before 1.13.
   * @param {string} release */
  ids: release => require('minecraft-data')(release).blocksArray.map(b => ({ ID: b.id, Name: b.name })),

  /** Gives a file's tags. A long is its high and its low half.
   * @param {string} path */
  async tags (path) {
    const nbt = require('prismarine-nbt')
    return nbt.simplify((await nbt.parse(fs.readFileSync(path), 'big')).parsed)
  },

  /** Gives the state and the biome at each place of a world.
   * @param {string} release
   * @param {string} regionFolder
   * @param {string} placesFile JSON: a list of [x, y, z] */
  async world (release, regionFolder, placesFile) {
    const registry = require('prismarine-registry')(release)
    const anvil = new (require('prismarine-provider-anvil').Anvil(release))(regionFolder)
    const chunks = new Map()
    const found = []
    for (const [x, y, z] of JSON.parse(fs.readFileSync(placesFile, 'utf8'))) {
      const key = `${x >> 4},${z >> 4}`
      if (!chunks.has(key)) chunks.set(key, await anvil.load(x >> 4, z >> 4))
      const at = { x: x & 15, y, z: z & 15 }
      const block = chunks.get(key).getBlock(at)
      const properties = Object.entries(block.getProperties()).map(([k, v]) => `${k}=${v}`).sort().join(',')
      found.push({ State: block.name + (properties && `[${properties}]`), Biome: registry.biomes[chunks.get(key).getBiome(at)].name })
    }
    await anvil.close()
    return found
  }
}

const [command, ...args] = process.argv.slice(1)
Promise.resolve(commands[command](...args)).then(result => process.stdout.write(JSON.stringify(result)))
