"""The fixed texts that chat apps write themselves."""

import re

QQ_SYSTEM = frozenset({"10000", "1000000", "系统消息"})

NOTICE = re.compile(
    r"[—–-]{3,30}\s*\d[\d\s./年月日-]{3,20}[—–-]{3,30}"
    r"|={60,}|消息记录（.*）|消息(?:分组|对象)[:：].*"
    r"|[^:：]{1,60}(?:撤回了一[条條][消訊]息.{0,6}|加入了群聊|recalled a message\.?)"
    r"|[\"“我][^:：]{0,40}拍了拍[^:：]{1,40}"
    r"|[^:：]{1,60} (?:started|stopped) transcription|Transcribed by https?://\S+"
    r"|(?:Meeting|Transcription) ended after [\d:]+\W*|Exported [\d,]+ message\(s\)"
    r"|\d+ repl(?:y|ies)|(?:Last reply |\d+ \w+ ago).{0,30}View thread"
    r"|Reacted to [\"“].*[\"”] with .{1,12}|Replying to [\"“].*[\"”]"
    r"|\{(?:Reactions|Attachments|Embed|Stickers)\}"
)

_WHOLE_LINES = (
    r"<(?=[^<>]*(?:\s|[^\x00-\x7f]))[^\W\d][\w\s'’-]{2,40}>",  # <Media omitted>, in any language
    r"<\w+: [^<>]+\.\w{2,4}>",
    r"(?:image|video|audio|sticker|GIF|document|Contact card) omitted",
    r"[^<>]{1,100}\.\w{2,4} \((?:file attached|Datei angehängt|文件附件|附件檔案|archivo adjunto"
    r"|fichier joint|arquivo anexado|file allegato)\)",
    r"(?:This message was deleted|You deleted this message|Missed (?:voice|video) call|null"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht"
    r"|Verpasster (?:Sprach|Video)anruf|Se eliminó este mensaje|Eliminaste este mensaje"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Mensagem apagada"
    r"|Questo messaggio è stato eliminato|Dit bericht is verwijderd"
    r"|(?:此|这条|這則|该)?[消信訊]息已被?[删刪]除|[你您]已?[删刪]除了?(?:此|这条|這則)[消信訊]息)[.。]?",
)
_ANYWHERE = (
    r"\[(?:[图圖]片|表情|动画表情|動態貼圖|[语語]音|视频|影片|文件|檔案|位置|链接|連結|名片|小程序"
    r"|视频号|聊天记录|(?:QQ|微信)?红包|(?:微信)?转账|(?:语音|视频)通话|闪照"
    r"|Photo|Image|Sticker|Video|Voice|Audio|File|Location|Link)\](?!\()",
    r"<[^<>]{0,30}(?:edited|bearbeitet|编辑|編輯|editó|modifi|editad|bewerkt)[^<>]{0,20}>$",
    r"(?<= )\(edited\)$",
    r"\u200e(?:<[^<>]+>|[\w ]{1,30}(?:omitted|weggelassen|已忽略|已略去))$",
)
_PLACEHOLDER = re.compile("|".join([f"^(?:{'|'.join(_WHOLE_LINES)})$", *_ANYWHERE]))


def without_placeholders(line: str) -> tuple[str, list[str]]:
    """The line without what stands for media, edits and deletions, and what was taken out."""
    found = _PLACEHOLDER.findall(line)
    return _PLACEHOLDER.sub("", line).strip() if found else line, found
