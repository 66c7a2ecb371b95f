"""Drops a file on a window as a file manager does, by the XDND protocol."""

from pathlib import Path

from Xlib import X
from Xlib.display import Display
from Xlib.protocol import event


def drop(display_name: str, window_id: int, path: Path) -> None:
    server = Display(display_name)
    atom = server.intern_atom
    source = server.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
    target = server.create_resource_object("window", window_id)
    for name, data in [("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]),
                       ("XdndPosition", [0, 600 << 16 | 300, X.CurrentTime, atom("XdndActionCopy")]),
                       ("XdndDrop", [0, X.CurrentTime, 0, 0])]:
        target.send_event(event.ClientMessage(window=target, client_type=atom(name), data=(32, [source.id, *data])))
    server.flush()

    while (request := server.next_event()).type != X.SelectionRequest:
        pass
    request.requestor.change_property(request.property, request.target, 8, (path.as_uri() + "\r\n").encode())
    request.requestor.send_event(event.SelectionNotify(time=request.time, requestor=request.requestor, selection=request.selection,
                                                       target=request.target, property=request.property))
    server.flush()
    while (reply := server.next_event()).type != X.ClientMessage or reply.client_type != atom("XdndFinished"):
        pass
    server.close()
