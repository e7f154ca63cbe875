"""A chat in Tk with a transcript and replies that stream, run as a program. It prints its box and each message."""

import ctypes
import json
import sys
import threading
import tkinter

ctypes.windll.shcore.SetProcessDpiAwareness(2)
root = tkinter.Tk()
root.title("streaming chat")
root.geometry("760x560+60+80")
root.configure(background="white")
looks = {"font": ("Microsoft YaHei", 12), "relief": "flat", "wrap": "word"}
page = tkinter.Text(root, padx=80, pady=20, state="disabled", **looks)
page.place(x=0, y=0, width=760, height=460)
box = tkinter.Text(root, padx=10, pady=10, background="#e4e4ea", **looks)
box.place(x=80, y=470, width=600, height=70)
to_come = []
REPLIES = sys.argv[1:]


def say(**event):
    print(json.dumps(event), flush=True)


def show(text):
    page.configure(state="normal")
    page.insert("end", text)
    page.configure(state="disabled")
    page.see("end")


def stream():
    show(to_come.pop(0))
    if to_come:
        root.after(300, stream)


def send(_):
    say(text=(text := box.get("1.0", "end-1c")), early=bool(to_come))
    box.delete("1.0", "end")
    show(f"{text}\n\n")
    to_come.extend(f"{word} " for word in REPLIES.pop(0).split())
    to_come.append("\n\n")
    root.after(500, stream)
    return "break"


def ready():
    say(x=box.winfo_rootx() + 200, y=box.winfo_rooty() + 35)
    threading.Thread(target=lambda: (sys.stdin.read(), root.after(0, root.destroy)), daemon=True).start()


box.bind("<Return>", send)
root.wait_visibility()
root.after(500, ready)
root.mainloop()
