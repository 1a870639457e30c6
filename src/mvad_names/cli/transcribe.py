"""`mvad-names transcribe`"""

lazy import shutil
lazy from pathlib import Path

import click

from mvad_names.errors import UserError
lazy from mvad_names.project import transcript
lazy from mvad_names.project.layout import Project
lazy from mvad_names.project.subtitles import write_srt
lazy from mvad_names.source.scan import scan
lazy from mvad_names.speech.tracks import choose_tracks

MODEL = "openai/whisper-large-v3-turbo"


@click.command()
@click.argument("video", required=False)
@click.option("--narration", metavar="TRACK", help="The narrator's voice alone, timed as the video is.")
@click.option("--described", metavar="TRACK", help="The mix with the narrator.  [default: the stream tagged so]")
@click.option("--plain", metavar="TRACK", help="The mix without the narrator.  [default: the video's own sound]")
@click.option(
    "--model", default=MODEL, show_default=True, help="Whisper: its name on the Hugging Face Hub, or a folder."
)
@click.option("--replace", is_flag=True, help="Overwrite an earlier transcript, with any edits in it.")
def command(
    video: str | None, narration: str | None, described: str | None, plain: str | None, model: str, replace: bool
) -> None:
    """Make timed captions from a description track.

    VIDEO is a video of this project's source. A TRACK is a FILE, the number N of one of the video's audio streams,
    counted from 0, or FILE:N. The captions go to data/given, where you may edit them. A stopped run resumes.
    """
    if narration and (described or plain):
        raise click.UsageError("--narration goes with neither --described nor --plain.")
    project = Project.find()
    listing = scan(project.named_source, project.given)
    file = transcript.find_video(listing, video)
    path = transcript.transcript_path(project, file)
    _keep(path, replace)
    tracks = choose_tracks(file.path, narration, described, plain)
    for role, track in zip(("Described mix" if tracks.plain else "Narration", "Plain mix"), tracks, strict=True):
        if track:
            click.echo(f"{role}: audio stream {track.stream} of {track.path.name}")
    folder = transcript.work_folder(project, tracks)
    cues, unmatched = transcript.transcribe(tracks, transcript.cast_names(listing, file.movie), model, folder)
    if cues:
        _keep(path, replace)  # somebody may have put one there in the meantime
        write_srt(path, cues)
    shutil.rmtree(folder)
    if not cues:
        raise UserError("No narration was heard, so no file is written. Is that the right track?")
    if unmatched >= 1:
        click.echo(f"The described mix lacks {unmatched:.0f} s of the film, which get no caption.")
    click.echo(f"Wrote {len(cues)} captions to {path.relative_to(project.home)}. Read them over, then run `dvc repro`.")


def _keep(path: Path, replace: bool) -> None:
    if path.exists() and not replace:
        raise UserError(f"{path} exists already, and may hold edits. Give --replace to overwrite it.")
