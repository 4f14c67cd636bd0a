// Adds to the browser's own player: crop, subtitles, Skip intro and moving on.

const byId = (id) => document.getElementById(id);
const media = document.querySelector("video, audio");
const cues = JSON.parse(byId("player").dataset.cues);

// A browser plays a film whose sound it cannot decode in silence, without any error.
const DOUBTFUL_SOUND = { ac3: "ac-3", eac3: "ec-3", dts: "dtsc", truehd: "mlpa", unknown: "none" };
const SUBTITLE_CHOICE = "subtitle language";

function reportWhatCannotPlay() {
  const lacksPicture = media.readyState > 0 && media.videoWidth === 0;
  const isUnplayable = Boolean(media.error) || lacksPicture;
  const codec = DOUBTFUL_SOUND[cues.sound];
  byId("unplayable").hidden = !isUnplayable;
  byId("silent").hidden =
    isUnplayable || !codec || Boolean(media.canPlayType(`audio/mp4; codecs="${codec}"`));
}

function frame() {
  if (!media.videoWidth) return;
  const isCropped = byId("crop")?.getAttribute("aria-pressed") === "true";
  const { left, top, width, height } = isCropped ? cues.crop : { left: 0, top: 0, width: 1, height: 1 };
  const percent = (...shares) => shares.map((share) => `${100 * (share || 0)}%`).join(" ");
  media.classList.toggle("cropped", isCropped);
  media.style.setProperty("--ratio", (media.videoWidth * width) / (media.videoHeight * height));
  media.style.setProperty("--window", `xywh(${percent(left, top, width, height)})`);
  media.style.setProperty("--focus", percent(left / (1 - width), top / (1 - height)));
}

const isWithin = (span) => Boolean(span) && span[0] <= media.currentTime && media.currentTime < span[1];

function offerCues() {
  if (byId("skip-intro")) byId("skip-intro").hidden = !isWithin(cues.intro);
  if (byId("up-next")) byId("up-next").hidden = !isWithin(cues.outro);
  if (cues.slice && media.currentTime >= cues.slice[1] && !media.paused) moveOn();
}

function moveOn() {
  media.pause();
  byId("next")?.click();
}

function offerSubtitles(menu) {
  const tracks = [...media.querySelectorAll("track")].map((element) => element.track);
  const show = () =>
    tracks.forEach((track, n) => (track.mode = n + 1 === menu.selectedIndex ? "showing" : "disabled"));
  const options = [...menu.options].slice(1);
  const wanted = localStorage.getItem(SUBTITLE_CHOICE);
  const full = options.find((option) => option.value === wanted && !("forced" in option.dataset));
  menu.selectedIndex = full?.index ?? 0;
  show();
  menu.addEventListener("change", () => {
    localStorage.setItem(SUBTITLE_CHOICE, menu.value);
    show();
  });
  media.textTracks.addEventListener("change", () => {
    menu.selectedIndex = tracks.findIndex((track) => track.mode === "showing") + 1;
  });
}

function seekToChapter() {
  const start = /^#t=([\d.]+)$/.exec(location.hash);
  if (start) media.currentTime = Number(start[1]);
}

media.addEventListener("error", reportWhatCannotPlay);
media.addEventListener("loadedmetadata", reportWhatCannotPlay);
media.addEventListener("resize", frame);
media.addEventListener("timeupdate", offerCues);
media.addEventListener("ended", moveOn);
window.addEventListener("hashchange", seekToChapter);
byId("address").addEventListener("focus", ({ target }) => target.select());
byId("skip-intro")?.addEventListener("click", () => {
  media.currentTime = cues.intro[1] + 0.01; // A seek may round down.
  media.focus();
});
byId("crop")?.addEventListener("click", ({ target }) => {
  target.setAttribute("aria-pressed", target.getAttribute("aria-pressed") !== "true");
  frame();
});
// The stage, and not the video, so that Skip intro and the crop go with it.
byId("full-screen")?.addEventListener("click", () =>
  document.fullscreenElement ? document.exitFullscreen() : byId("stage").requestFullscreen(),
);

if (byId("full-screen")) byId("full-screen").hidden = !document.fullscreenEnabled;
if (byId("subtitles")) offerSubtitles(byId("subtitles"));
reportWhatCannotPlay();
frame();
seekToChapter();
