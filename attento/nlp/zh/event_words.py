"""Chinese cue words for events."""

from attento.nlp.word_lists import parse_word_set

NEWS_VERBS = parse_word_set(
    "上市 上映 下线 下雪 中标 举报 举行 了结 交付 亮相 侧翻 倒闭 停产 停电 停运 入狱 公布 关闭 决定 出台 "
    "出炉 击败 判处 到访 加息 加盟 去世 发射 发布 发生 取消 受伤 召回 召开 合并 同居 否认 启动 和解 回应 "
    "坍塌 坠毁 复出 失联 夺冠 夺得 官宣 宣判 宣布 对战 就任 开业 开幕 开播 开赛 开通 当选 恢复 战胜 批准 "
    "拒签 拒绝 指责 挺进 推出 推迟 收购 晋级 曝光 杀人 横扫 死亡 涨价 炮击 爆发 爆炸 登顶 破产 确诊 离婚 "
    "立案 签署 结婚 致歉 获刑 获奖 落水 落马 被抓 被捕 被曝 袭击 裁员 访问 起火 起诉 身亡 辞职 迎战 退役 "
    "通报 通过 逝世 遇难 道歉 遭遇 释放 闭幕 问鼎 降价 降息 首发 首秀"
)

EVENT_NOUNS = parse_word_set(
    "事故 冠军 冲突 决赛 初雪 半决赛 发布会 台风 地震 大选 婚礼 山火 恋情 抗议 政变 暴雨 暴雪 枪击 泥石流 "
    "洪水 海啸 演唱会 火灾 爆炸 疫情 空袭 罢工 葬礼 车祸 选举 降雪"
)

STORY_ENDINGS = (
    "事件", "风波", "危机", "战争", "冲突", "疫情", "大选", "峰会", "奥运会", "马拉松", "案", "杯", "赛",
)  # fmt: skip
"""With a name before them they name a running story."""
HOSTED_ENDINGS = ("峰会", "奥运会", "马拉松", "案", "赛")
"""A location just before one is where it happens."""

ADVICE_WORDS = parse_word_set(
    "一文 为什么 为何 什么 价格 体验 做法 前瞻 十大 参数 哪个 哪些 图赏 多少 大全 如何 如果 对比 怎么 怎样 "
    "技巧 排行 推荐 攻略 教程 方法 是谁 测评 盘点 简介 观后 规则 解读 评测 资料 配置 影评 书评"
)

NAME_TAGS = parse_word_set("eng j nr nrfg nrt ns nt nz")
"""The part-of-speech tags of proper names."""

AMBIGUOUS_EVENT_NOUNS = parse_word_set("事故 决赛 半决赛 冠军 发布会")
"""Event nouns that are uninformative alone."""

LOCAL_WORDS = parse_word_set("发生 下雪 降雪 初雪 暴雨 暴雪 地震 洪水 火灾 爆炸 侧翻 山火 泥石流 停电 水位")
"""A location that opens a clause with one of these is where it happened, not who did it."""
CANCELLATION_VERBS = parse_word_set("不予 否认 否决 取消 拒绝 推迟 撤销 暂停 未能 没有 辟谣 谣言")
NEGATION_WORDS = parse_word_set("不 否 拒 未 没")
