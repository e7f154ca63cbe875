"""The JSON of OpenAI's chat completions and responses APIs, and of llama.cpp's /props."""

import base64
import json
import time
import uuid

_USAGE = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}


def last_user_parts(body):
    return next((_texts(each) for each in reversed(_messages(body)) if each.get("role") == "user"), [])


def prompts_in(body):
    return sum(each.get("role") == "user" for each in _messages(body))


def images_of(body):
    """The bytes of those in the last prompt."""
    content = next(each for each in reversed(_messages(body)) if each.get("role") == "user").get("content")
    urls = [part["image_url"]["url"] for part in content if "image_url" in part] if isinstance(content, list) else []
    return [base64.b64decode(url.partition(",")[2]) for url in urls]


def follows_a_command(body):
    """It brings the model a tool's result, and no new prompt."""
    last = _messages(body)[-1]
    return last.get("role") == "tool" or last.get("type") == "function_call_output"


def instructions(body):
    given = (text for each in _messages(body) if each.get("role") in ("system", "developer") for text in _texts(each))
    return "\n".join([body.get("instructions") or "", *given])


def models(name):
    return {"object": "list", "data": [{"id": name, "object": "model", "created": 0, "owned_by": "tests"}]}


def llama_props(name):
    return {
        "role": "model",
        "model_path": name,
        "model_alias": name,
        "total_slots": 1,
        "modalities": {"vision": True, "audio": False},
        "default_generation_settings": {"n_ctx": 32768, "params": {}},
        "chat_template": "",
    }


def completion(text):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return {**_head("chat.completion"), "choices": [choice], "usage": _USAGE}


def chat_events(pieces):
    head = _head("chat.completion.chunk")
    for index, piece in enumerate(pieces):
        delta = {"content": piece} | ({} if index else {"role": "assistant"})
        yield _data({**head, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]})
    yield _data({**head, "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}], "usage": _USAGE})
    yield b"data: [DONE]\n\n"


def response_events(pieces):
    response = {"id": f"resp_{uuid.uuid4().hex}", "object": "response"}
    item = {"type": "message", "id": f"msg_{uuid.uuid4().hex}", "role": "assistant", "content": []}
    yield _event("created", response=response)
    text = ""
    for piece in pieces:
        if not text:
            yield _event("output_item.added", output_index=0, item=item)
        text += piece
        yield _event("output_text.delta", item_id=item["id"], output_index=0, content_index=0, delta=piece)
    item["content"] = [{"type": "output_text", "text": text, "annotations": []}]
    yield _event("output_item.done", output_index=0, item=item)
    usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}
    yield _event("completed", response={**response, "status": "completed", "output": [item], "usage": usage})


def command_call(command, *, is_chat):
    if is_chat:
        return {"name": "bash", "arguments": json.dumps({"command": command, "description": "Makes a file"})}
    arguments = {"cmd": command, "sandbox_permissions": "require_escalated", "justification": "It makes a file."}
    return {"name": "exec_command", "arguments": json.dumps(arguments)}


def tool_call(body, ending):
    for offered in body["tools"]:
        for tool in offered.get("tools", [offered.get("function", offered)]):
            if tool.get("name", "").endswith(ending):
                return {"name": tool["name"], "arguments": "{}"} | (
                    {"namespace": offered["name"]} if "tools" in offered else {}
                )
    raise LookupError(f"no {ending} among {body['tools']}")


def chat_call_events(function):
    head = _head("chat.completion.chunk")
    call = {"index": 0, "id": "call_1", "type": "function", "function": function}
    yield _data({**head, "choices": [{"index": 0, "delta": {"role": "assistant", "tool_calls": [call]}}]})
    yield _data({**head, "choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}], "usage": _USAGE})
    yield b"data: [DONE]\n\n"


def response_call_events(function):
    response = {"id": f"resp_{uuid.uuid4().hex}", "object": "response"}
    item = {"type": "function_call", "call_id": "call_1", **function}
    yield _event("created", response=response)
    yield _event("output_item.done", output_index=0, item=item)
    yield _event("completed", response={**response, "status": "completed", "output": [item]})


def _messages(body):
    return body.get("messages") or body.get("input") or []


def _texts(message):
    content = message.get("content") or ""
    return [content] if isinstance(content, str) else [part["text"] for part in content if "text" in part]


def _head(kind):
    return {"id": f"chatcmpl-{uuid.uuid4().hex}", "object": kind, "created": int(time.time()), "model": "helper"}


def _data(value):
    return f"data: {json.dumps(value)}\n\n".encode()


def _event(name, **fields):
    return f"event: response.{name}\n".encode() + _data({"type": f"response.{name}", **fields})
