"""How the names of Chinese sites end."""

from attento.nlp.word_lists import parse_word_set

SITE_ENDINGS = parse_word_set(
    "网 网站 新闻 百科 知道 论坛 博客 频道 日报 晚报 时报 社区 贴吧 知乎 "
    "豆瓣 搜狐 新浪 网易 腾讯 之家 财经 文库"
)
