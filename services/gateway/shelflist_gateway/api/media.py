"""What is inside a file. The catalog's records have these very fields."""

import strawberry

from shelflist_gateway.api.enums import SegmentType, StreamType
from shelflist_gateway.api.fields import BigInt, about


@strawberry.type(description="One track inside a file.")
class Stream:
    index: int = about("As FFmpeg numbers it.")
    type: StreamType = about("What it carries.")
    codec: str | None = about("As ffprobe names it, such as `h264`.")
    profile: str | None = about("The codec's profile, such as `Main 10`.")
    width: int | None = about("In pixels.")
    height: int | None = about("In pixels.")
    frame_rate: float | None = about("Frames per second.")
    bit_depth: int | None = about("Bits per sample.")
    hdr: str | None = about("`HDR10`, `HLG` or `Dolby Vision`.")
    channels: int | None = about("Of audio.")
    sample_rate: int | None = about("In hertz.")
    language: str | None = about("In BCP 47.")
    title: str | None = about("The name that the file gives it.")
    default: bool = about("Whether it plays unless another is chosen.")
    forced: bool = about("Whether it shows only foreign dialogue and signs.")
    hearing_impaired: bool = about("Whether it describes sounds too.")
    cover_art: bool = about("Whether it is one picture rather than a video.")


@strawberry.type(description="A chapter that a file marks.")
class Chapter:
    title: str | None = about("Its name.")
    start_ms: BigInt = about("In file time.")
    end_ms: BigInt = about("In file time.")


@strawberry.type(description="An intro or outro that a player can skip.")
class Segment:
    type: SegmentType = about("Which it is.")
    start_ms: BigInt = about("In file time.")
    end_ms: BigInt = about("In file time.")
    source: str = about("`audio`, `chapter`, `liken` or `edit`.")


@strawberry.type(description="One episode's span of a file that holds several.")
class Slice:
    start_ms: BigInt = about("In file time.")
    end_ms: BigInt = about("In file time.")


@strawberry.type(description="The picture inside a video's black bars, in pixels.")
class Crop:
    width: int = about("Of the picture.")
    height: int = about("Of the picture.")
    x: int = about("From the left edge.")
    y: int = about("From the top edge.")


@strawberry.type(description="How to level a track's loudness.")
class ReplayGain:
    track_gain: float | None = about("In decibels.")
    track_peak: float | None = about("1 is full scale.")
    album_gain: float | None = about("In decibels.")
    album_peak: float | None = about("1 is full scale.")
