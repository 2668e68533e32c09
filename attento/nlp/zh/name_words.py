"""Chinese words in or next to names that indicate the entity type."""

from attento.nlp.word_lists import parse_word_set

SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶程苏魏吕丁任沈姚卢"
    "姜崔钟谭陆汪范金石廖贾夏韦傅邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴莫孔汤章樊虞柯岳舒"
    "鲁倪殷俞朴"
)

ROLES = parse_word_set(
    "总统 副总统 总理 首相 外长 部长 主席 市长 省长 州长 议员 大使 女王 国王 演员 导演 歌手 作家 "
    "教练 主帅 球员 记者 院士 教授 律师 董事长 创始人 主持人"
)

MEDIA_HYPERNYMS = parse_word_set("电影 电视剧 小说 纪录片 动画片 歌曲 专辑 游戏")

LOCATION_SUFFIXES = tuple("国省县区州镇村岛湖河江山海洲港湾泉")

KNOWN_LOCATIONS = parse_word_set(
    "北京 上海 天津 重庆 河北 山西 辽宁 吉林 江苏 浙江 安徽 福建 江西 山东 河南 湖北 湖南 广东 海南 "
    "四川 贵州 云南 陕西 甘肃 青海 台湾 广西 西藏 宁夏 新疆 香港 澳门 深圳 南京 武汉 成都 西安 长沙 "
    "沈阳 济南 青岛 大连 厦门 昆明 合肥 南昌 南宁 贵阳 太原 长春 拉萨 宁波 日本 朝鲜 越南 印度 伊朗 "
    "埃及 巴西 波兰 瑞典 瑞士 挪威 芬兰 丹麦 荷兰 希腊 南非 缅甸 伦敦 巴黎 纽约 东京 首尔 柏林 罗马 "
    "悉尼 乌克兰 俄罗斯 以色列 叙利亚 伊拉克 阿富汗 土耳其 加拿大 墨西哥 阿根廷 莫斯科 华盛顿"
)
"""Locations with no location suffix. The segmenter's dictionary also tags common words as locations."""

TRANSLITERATION_CHARACTERS = frozenset(
    "阿埃艾爱安奥巴拜班保鲍贝本比彼波伯博布查达戴丹道德登迪蒂丁杜顿多厄恩尔法菲费芬夫弗福冈戈格根古哈海汉"
    "赫亨华霍基吉加贾杰金京卡凯坎康柯科克肯库昆拉莱兰朗劳勒雷里利丽莉连列林琳卢鲁伦罗洛马玛迈麦曼梅蒙米密"
    "摩莫默姆穆纳娜奈内尼妮宁纽努诺欧帕佩皮普奇齐乔切琼热瑞萨塞赛桑瑟森沙莎什施斯松苏索塔泰坦汤特提图托瓦"
    "威韦维温文沃乌西希锡谢辛休雅亚耶伊因尤约泽扎詹兹佐"
)
"""The characters in which foreign names are transliterated."""

OFFICE_ENDINGS = tuple("所部局院厅会")
