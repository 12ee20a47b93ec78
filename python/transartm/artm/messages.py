"""BigARTM's protobuf classes: `Batch`, `DictionaryData`, the scores, the configs and others."""

from __future__ import annotations

from typing import Any

from transartm._extras import needs_extra
from transartm.artm._schema import ENUMS, MESSAGES, Field

with needs_extra("proto", "artm.messages"):
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

__all__ = list(MESSAGES)

_PACKAGE = "transartm_bigartm"
_PACKED = ("FloatArray", "IntArray")


def _describe(field: Field, message: descriptor_pb2.DescriptorProto) -> None:
    described = message.field.add(name=field.name, number=field.number)
    described.label = described.LABEL_REPEATED if field.repeated else described.LABEL_OPTIONAL
    if field.type in MESSAGES or field.type in ENUMS:
        described.type = described.TYPE_ENUM if field.type in ENUMS else described.TYPE_MESSAGE
        described.type_name = f".{_PACKAGE}.{field.type}"
    else:
        described.type = getattr(described, f"TYPE_{field.type.upper()}")
    if field.default:
        described.default_value = field.default
    if message.name in _PACKED:
        described.options.packed = True


def _classes() -> dict[str, Any]:
    file = descriptor_pb2.FileDescriptorProto(name=f"{_PACKAGE}.proto", package=_PACKAGE)
    described = {name: file.message_type.add(name=name) for name in MESSAGES}
    for path, values in ENUMS.items():
        owner, name = path.split(".")
        enum = described[owner].enum_type.add(name=name)
        for label, number in values.items():
            enum.value.add(name=label, number=number)
    for name, fields in MESSAGES.items():
        for field in fields:
            _describe(field, described[name])
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return {
        name: message_factory.GetMessageClass(pool.FindMessageTypeByName(f"{_PACKAGE}.{name}"))
        for name in MESSAGES
    }


globals().update(_classes())
