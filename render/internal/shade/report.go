package shade

import (
	"github.com/yonder/yonder/render/internal/derived"
	"github.com/yonder/yonder/render/internal/light"
	"github.com/yonder/yonder/render/internal/pass"
	"github.com/yonder/yonder/rhi"
)

// Code says what a notice is about.
type Code string

// The codes.
const (
	HDRUnavailable           Code = "hdr-unavailable"
	LightResourceUnavailable Code = "light-resource-unavailable"
	ReflectionsRefused       Code = "reflections-refused"
	TexturesStalled          Code = "textures-stalled"
)

// Reason says what was lacking.
type Reason string

// The reasons.
const (
	ReasonAsset      Reason = "asset"
	ReasonFormat     Reason = "format"
	ReasonCapability Reason = "capability"
	ReasonCapacity   Reason = "capacity"
	ReasonHistory    Reason = "history"
	ReasonFallback   Reason = "fallback"
)

// Notice says that the picture is plainer than was asked for, and what to do about it.
type Notice struct {
	Code     Code   `json:"code"`
	Reason   Reason `json:"reason"`
	Message  string `json:"message"`
	Expected string `json:"expected"`
	Hint     string `json:"hint"`
}

func (n Notice) String() string { return n.Message + ": " + n.Hint }

var (
	noHDR = Notice{
		HDRUnavailable, ReasonCapability, "this device has no HDR formats, so the sky is plainer and the effects that need HDR are off",
		"16-bit float textures", "update the graphics driver, or use another device",
	}
	noLampsOnDevice = Notice{
		LightResourceUnavailable, ReasonCapability, "point lights need HDR formats, so lamps shine through the light volume alone",
		"16-bit float textures", "set effects.point_lights to off",
	}
	tooManyLamps = Notice{
		LightResourceUnavailable, ReasonCapacity, "the farther lamps shine through the light volume alone",
		"at most 128 lamps within 40 blocks", "use fewer lamps here, or leave it so",
	}
	noRoomForLamps = Notice{
		LightResourceUnavailable, ReasonCapacity, "some far land is not lit by its lamps",
		"128 MiB of free GPU memory for the lists of lamps, and no more lamps than fit there", "lower detail, or leave it so",
	}
	noReflectionFormat = Notice{
		ReflectionsRefused, ReasonFormat, "screen-space reflections need HDR formats", "16-bit float textures", "set effects.reflections to false",
	}
	noHistoryKept = Notice{
		ReflectionsRefused, ReasonHistory, "screen-space reflections need the previous picture", "effects.taa on", "set effects.taa to true",
	}
	noHistoryYet = Notice{
		ReflectionsRefused, ReasonHistory, "there is no previous picture to reflect yet", "a frame since the last reset", "draw another frame",
	}
	noFallbackYet = Notice{
		ReflectionsRefused, ReasonFallback, "the sky that reflections fall back on is not built yet", "a lighting environment", "draw another frame",
	}
	layersWaited = Notice{
		TexturesStalled, ReasonAsset, "a frame was drawn while texture layers were still staged",
		"every staged layer flushed at the top of the frame", "report this as a fault in Yonder",
	}
)

func cookieNotice(e *light.CookieError) *Notice {
	if e == nil {
		return nil
	}
	reasons := [...]Reason{light.CookieUnreadable: ReasonAsset, light.CookieMalformed: ReasonFormat, light.CookieTooLarge: ReasonCapacity}
	const hint = "correct effects.lamp_cookie; the lamp projects its built-in pattern meanwhile"
	return &Notice{LightResourceUnavailable, reasons[e.Fault], e.Message, e.Expected, hint}
}

// admitReflections returns why screen-space reflections cannot be traced in this frame, or nil.
func admitReflections(switches pass.Switches, age uint32, sky derived.Standing) *Notice {
	switch {
	case !switches.Has(pass.HDR):
		return &noReflectionFormat
	case !switches.Has(pass.TAA):
		return &noHistoryKept
	case age == 0:
		return &noHistoryYet
	case sky == derived.Missing:
		return &noFallbackYet
	}
	return nil
}

// Fallback is what water mirrors where the screen cannot say.
type Fallback string

// The fallbacks, best first.
const (
	FallbackProbe         Fallback = "probe"
	FallbackLastKnownGood Fallback = "last-known-good"
	FallbackSkylight      Fallback = "skylight"
	FallbackNeutral       Fallback = "neutral"
)

func chooseFallback(probe, sky derived.Standing) Fallback {
	switch {
	case probe == derived.Active:
		return FallbackProbe
	case probe == derived.LastKnownGood:
		return FallbackLastKnownGood
	case sky != derived.Missing:
		return FallbackSkylight
	}
	return FallbackNeutral
}

// Report describes the last frame's shading.
type Report struct {
	// Notices is never changed in place, so it may be kept.
	Notices []Notice `json:"notices,omitempty"`
	// ScreenReflections is set if they were admitted. If they were asked for and not
	// admitted, ReflectionRefusal says why, even when it will pass by itself.
	ScreenReflections  bool     `json:"screen_reflections"`
	ReflectionRefusal  *Notice  `json:"reflection_refusal,omitempty"`
	ReflectionFallback Fallback `json:"reflection_fallback"`
	PointLights        int      `json:"point_lights"`
	ClusteredLights    bool     `json:"clustered_lights"`
	// LastFailure is the last sky or probe that could not be allocated on this device, if any. It is never changed in place.
	LastFailure *Failure `json:"last_failure,omitempty"`
}

// Failure says that a new sky or probe was dropped for want of memory. The last good one stays in use, and it is tried again later.
type Failure struct {
	Resource string `json:"resource"` // "sky" or "probe".
	Message  string `json:"message"`
	// Frame is the submission's serial, and Count how often this resource has failed.
	Frame rhi.Serial `json:"frame"`
	Count int        `json:"count"`
}

func (r *Report) noteFailure(resource string, memory *pass.Optional, now rhi.Serial) {
	if memory.Failures > 0 && memory.FailedAt == now {
		r.LastFailure = &Failure{resource, memory.Err.Error(), now, memory.Failures}
	}
}

// noticeSet has a place for each notice that can stand at one time.
type noticeSet struct{ hdr, lamps, farLamps, cookie, reflections, textures *Notice }

func (n noticeSet) list() (notices []Notice) {
	for _, notice := range []*Notice{n.hdr, n.lamps, n.farLamps, n.cookie, n.reflections, n.textures} {
		if notice != nil {
			notices = append(notices, *notice)
		}
	}
	return notices
}

func noticeIf(stands bool, n *Notice) *Notice {
	if stands {
		return n
	}
	return nil
}
