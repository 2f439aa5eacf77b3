"""The sections that close a Wikipedia article and are about no topic."""

import re

_ENGLISH = (
    "see also|references?|notes?|footnotes?|citations?|sources?|bibliography|further reading"
    "|external links?|external references|external sources|links|works cited|endnotes|gallery"
    "|literature|other sources|explanatory notes|related articles|related pages"
)
_GERMAN = "siehe auch|literatur|weblinks?|einzelnachweise?|anmerkungen|quellen|belege|fußnoten"
_CHINESE = (
    "参见|参看|参阅|另见|参考|参考文献|参考资料|参考来源|参考书目|资料来源|来源|注释|注解|注脚|脚注"
    "|备注|附注|外部链接|外部连结|外部连接|外部链结|延伸阅读|扩展阅读|相关条目|相关链接|书目|引用"
)
_NAME = f"(?:{_ENGLISH}|{_GERMAN}|{_CHINESE})"
_APPENDIX = re.compile(rf"{_NAME}(?:\s*(?:, and|,|and|&|/|und|与|及|和)\s*{_NAME})*:?", re.I)


class Appendices:
    """Follows an article's headings, to tell whether the text now being read is an appendix."""

    def __init__(self) -> None:
        self._level: int | None = None

    def heading(self, level: int, title: str) -> None:
        if self._level is None or level <= self._level:
            self._level = level if _APPENDIX.fullmatch(title) else None

    @property
    def inside(self) -> bool:
        return self._level is not None
