// Package world holds what a voxel world is made of: coordinates, blocks,
// chunks and the quads that draw them. Its subpackages generate, mesh, save
// and import chunks. It imports no sibling and starts no goroutines.
package world
