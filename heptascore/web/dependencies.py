"""The values that FastAPI passes to the routes."""

from typing import Annotated

from fastapi import Depends, Request

from heptascore.web.store import MeetFile, MeetStore


async def get_store(request: Request) -> MeetStore:
    store: MeetStore = request.app.state.store
    return store


Store = Annotated[MeetStore, Depends(get_store)]


def read_meet_file(meet_id: str, store: Store) -> MeetFile:
    return store.read(meet_id)


CurrentMeet = Annotated[MeetFile, Depends(read_meet_file)]
