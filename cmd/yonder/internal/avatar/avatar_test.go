package avatar

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/yonder/yonder/render"
	"github.com/yonder/yonder/world"
)

const frame = time.Second / 60

func encode(t testing.TB, picture image.Image) []byte {
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// numbered gives every texel its own place as its colour.
func numbered(width, height int) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetNRGBA(i%width, i/width, color.NRGBA{uint8(i % width), uint8(i / width), 0, 255})
	}
	return picture
}

func TestAnOldSkinGetsMirroredLimbsAndNoSolidHat(t *testing.T) {
	skin, err := ParseSkin(encode(t, numbered(64, 32)))
	if err != nil {
		t.Fatal(err)
	}
	for at, from := range map[image.Point]image.Point{{20, 52}: {7, 20}, {16, 52}: {11, 20}, {36, 48}: {47, 16}, {47, 63}: {52, 31}} {
		if got := skin.picture.NRGBAAt(at.X, at.Y); got != (color.NRGBA{uint8(from.X), uint8(from.Y), 0, 255}) {
			t.Errorf("the texel at %v is %v, want that from %v", at, got, from)
		}
	}
	if skin.slim || skin.picture.NRGBAAt(44, 12).A != 0 {
		t.Error("it is slim, or wears a box on its head")
	}
}

func TestAClearSkinIsSlimButNotInvisible(t *testing.T) {
	skin, err := ParseSkin(encode(t, image.NewNRGBA(image.Rect(0, 0, 64, 64))))
	if err != nil || !skin.slim || skin.picture.NRGBAAt(12, 12).A != 255 || skin.picture.NRGBAAt(44, 12).A != 0 {
		t.Errorf("got %v", err)
	}
}

func TestEveryBuiltinSkinCoversTheBody(t *testing.T) {
	for choice, skin := range builtinSkins() {
		if parsed, err := ParseSkin(encode(t, skin.picture)); err != nil || parsed.slim || !bytes.Equal(parsed.picture.Pix, skin.picture.Pix) {
			t.Errorf("skin %d changes when it is read as a file: %v", choice, err)
		}
	}
}

func TestABadSkinIsRefusedByItsCause(t *testing.T) {
	good := encode(t, numbered(64, 64))
	for want, data := range map[string][]byte{
		"must be a PNG": []byte("GIF89a"), "not 128x128": encode(t, numbered(128, 128)), "damaged": good[:len(good)-30],
		"at most 64 KiB": append(good, make([]byte, MaxSkinBytes)...),
	} {
		if _, err := ParseSkin(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParseSkin(f *testing.F) {
	f.Add(encode(f, numbered(64, 64)))
	f.Add(encode(f, image.NewGray16(image.Rect(0, 0, 64, 32))))
	f.Fuzz(func(t *testing.T, data []byte) {
		if skin, err := ParseSkin(data); err == nil && skin.picture.NRGBAAt(12, 12).A != 255 {
			t.Error("the face is a hole")
		}
	})
}

func TestASteadyWalkStaysSteadyUnderJitterLossAndReordering(t *testing.T) {
	const speed, interval, clockOffset = 5.0, 100 * time.Millisecond, 7 * time.Hour
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var flying []sample
		for sent := time.Duration(0); sent < 30*time.Second; sent += interval {
			if random.IntN(100) > 0 {
				pose := Pose{Feet: world.PointAt(mgl64.Vec3{speed * sent.Seconds(), 0, 0})}
				flying = append(flying, sample{sent + clockOffset, sent + time.Duration(40+random.IntN(130))*time.Millisecond, pose})
			}
		}
		slices.SortFunc(flying, func(a, b sample) int { return cmp.Compare(a.arrived, b.arrived) })
		var track Track
		last, uneven, frames := 0.0, 0, 0
		for now := time.Duration(0); now < 29*time.Second; now += frame {
			for ; len(flying) > 0 && flying[0].arrived <= now; flying = flying[1:] {
				track.Add(flying[0].pose, flying[0].sent, flying[0].arrived)
			}
			pose, _ := track.At(now)
			x := pose.Feet.Vec()[0]
			if now > 3*time.Second {
				if frames++; math.Abs((x-last)/frame.Seconds()-speed) > 0.1*speed {
					uneven++
				}
				if behind := now.Seconds() - x/speed; x < last || behind > 0.65 {
					t.Fatalf("seed %d at %v: from %.2f to %.2f, %.2f s behind", seed, now, last, x, behind)
				}
			}
			last = x
		}
		if uneven > frames*3/100 {
			t.Errorf("seed %d: %d of %d frames are over a tenth off the true speed", seed, uneven, frames)
		}
	}
}

func TestATrackTurnsTheShortWayAndSurvivesNonsense(t *testing.T) {
	var track Track
	track.Add(Pose{Yaw: 2*math.Pi - 0.1}, 0, 0)
	track.Add(Pose{Yaw: math.NaN()}, restart/2, restart/2)
	track.Add(Pose{Yaw: 0.1}, restart, restart)
	if pose, _ := track.At(restart * 3 / 2); math.Abs(math.Remainder(pose.Yaw, 2*math.Pi)) > 0.01 {
		t.Errorf("half-way the yaw is %v", pose.Yaw)
	}
	for i, sent := range []time.Duration{math.MaxInt64, math.MinInt64, 0, -1, math.MaxInt64 - 1, math.MinInt64 + 1} {
		now := time.Second + time.Duration(i)*frame
		track.Add(Pose{Yaw: float64(i)}, sent, now)
		if pose, ok := track.At(now); !ok || !pose.Valid() {
			t.Errorf("after a pose sent at %d: %+v", sent, pose)
		}
	}
}

// after returns where a point of a joint is, once an avatar has followed poses for a time.
func after(length time.Duration, joint int, texels mgl32.Vec3, at func(seconds float64) Pose) mgl32.Vec3 {
	var a Avatar
	for now := time.Duration(0); now <= length; now += frame {
		a.Update(at(now.Seconds()), frame)
	}
	return mgl32.TransformCoordinate(texels.Mul(texelBlocks), a.joints()[joint])
}

func TestTheBodyWalksFliesLooksAndSwings(t *testing.T) {
	north := func(speed float64, flying bool) func(float64) Pose {
		return func(s float64) Pose { return Pose{Feet: world.PointAt(mgl64.Vec3{0, 0, -speed * s}), Flying: flying} }
	}
	const quarterStride = 750 * time.Millisecond // And a whole one, at this speed.
	right, left := after(quarterStride, rightLeg, mgl32.Vec3{}, north(4.3, false)), after(quarterStride, leftLeg, mgl32.Vec3{}, north(4.3, false))
	if right[2] > -0.3 || left[2] < 0.3 {
		t.Errorf("in mid-stride the feet are at %v and %v", right, left)
	}
	if foot := after(time.Second, rightLeg, mgl32.Vec3{}, north(0, false)); foot.Len() > 0.01 {
		t.Errorf("standing, a foot is at %v", foot)
	}
	if crown := after(time.Second, torso, mgl32.Vec3{0, 24, 0}, north(60, true)); crown[2] > -0.5 {
		t.Errorf("in fast flight the neck is at %v", crown)
	}
	if nose := after(time.Second, head, mgl32.Vec3{0, 24, -4}, func(s float64) Pose { return Pose{Yaw: 0.6 * s, Pitch: 0.5} }); nose[0] < 0.1 || nose[1] < 1.43 {
		t.Errorf("looking up and to the right, the nose is at %v", nose)
	}
	swingOnce := func(s float64) Pose { return Pose{Swings: uint8(oneIf(s > 0))} }
	hand := mgl32.Vec3{6, 12, 0}
	if during, later := after(5*frame, rightArm, hand, swingOnce), after(time.Second, rightArm, hand, swingOnce); during[2] > -0.4 || later[2] < -0.1 {
		t.Errorf("the hand is at %v in a swing, and at %v after it", during, later)
	}
}

func TestTheCameraStopsAtAWallAndEasesOutAgain(t *testing.T) {
	var nearby world.Nearby
	nearby.Put(world.ChunkKey{Z: 1}, world.UniformChunk(world.MustBlock("stone").Cell()))
	var camera Camera
	camera.Next()
	behind := func(z float64) (float64, bool) {
		view := render.View{Eye: world.PointAt(mgl64.Vec3{5, 5, z})}
		shown := camera.Move(&view, &nearby, frame)
		return view.Eye.Vec()[2] - z, shown
	}
	for _, step := range []struct {
		z, least, most float64
		shown          bool
	}{{10, 3.99, 4.01, true}, {30, 1.7, 1.8, true}, {10, 1.8, 2, true}, {31.5, 0, 0, false}} {
		if away, shown := behind(step.z); away < step.least || away > step.most || shown != step.shown {
			t.Errorf("%+v: the camera is %.2f behind, and shows the body: %v", step, away, shown)
		}
	}
}
