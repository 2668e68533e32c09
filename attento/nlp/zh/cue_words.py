"""Chinese cue words for classifying queries and titles."""

from attento.nlp.word_lists import parse_word_set

CONCEPT_PATTERNS = (
    "*有哪些", "*都有哪些", "*有什么", "*大全", "*排行榜", "*排名", "*排行", "*推荐", "*盘点",
    "*汇总", "*哪个好", "十大*", "盘点*", "有哪些*", "推荐*",
)  # fmt: skip
"""Patterns of queries for a class."""

INTENT_WORDS = parse_word_set("最好 最新 好看 好用 好玩 热门 免费 在线 下载 观看 购买 便宜 价格 推荐 大全")

VAGUE_NOUNS = parse_word_set("东西 问题 时候 方面 种类 类型 系列 套装 配件")

AFTERWORDS = parse_word_set(
    "男 女 童 男士 女士 男款 女款 儿童 春 夏 秋 冬 春秋 秋冬 夏季 冬季 新款 款 家用 正品"
)
"""Whom or when a product is for, which shops and shoppers put after its noun: 跑步鞋男."""

ACCESSORY_NOUNS = parse_word_set("壳 膜 套 架 线 袋 盒 罩 支架 贴膜 配件 保护套 保护壳")

FITTING_WORDS = parse_word_set("适用 适配 兼容")
"""What follows them is another product."""

PAGE_NOUNS = parse_word_set("参数 情况 消息 现场 规则 图片 视频 时间 原因 意思 结果 新闻 体验 评测")
"""Nouns that ask for facts about one thing, not for several things."""

SENTENCE_CUE_WORDS = parse_word_set(
    "了 吗 呢 被 将 已 是 有 在 称 曝 如何 怎么 什么 哪些 为何 为什么 大全 推荐 排行 排行榜 盘点 回应 宣布"
)
"""Words that headlines and page titles use and that names of things seldom do."""

EDITION_ENDINGS = ("豪华版", "典藏版", "限定版", "标准版", "珍藏版", "纪念版", "年度版", "完整版", "精装版")
