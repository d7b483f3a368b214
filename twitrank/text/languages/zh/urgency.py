"""Signs that a Chinese post is urgent, or that it is not."""

import re

from twitrank.text.languages.signs import Sign

_OPENING = 80  # characters: the headline, and the start of the first sentence
_KILLED, _PET = "[炸砸烧撞打淹]死", "[狗犬猫]"
# Words of harm in their other senses, and harm that is denied.
_NO_HARM = re.compile(
    "死亡(?:率|之组|证明|(?:病例)?0例)|遗体捐献|[笑气累美帅萌热饿]死|爆炸[式性]|信息爆炸|(?:官场|政坛|人事)地震"
    "|(?:[无未]|没有|零)[^，。；】]{0,10}?(?:伤亡|死亡|受伤|被困)"
    f"|{_KILLED}[^，。；人]{{0,4}}{_PET}(?!的?主)|(?:[将把][^，。；]{{0,4}}{_PET}|{_PET}被[^，。；]{{0,4}}){_KILLED}"
)
_PATTERNS = {
    sign: re.compile(pattern)
    for sign, pattern in {
        Sign.KILLING: rf"遇难|身亡|丧生|罹难|遇害|致死|溺亡|{_KILLED}|[\d两三四五六七八九十]死",
        Sign.DEATH: "死亡|去世|逝世|病逝|殉职|遗体|伤亡|死者",
        Sign.INJURY: r"受伤|[重轻烧砍刺]伤|伤者|伤员|\d伤|中毒",
        Sign.PERIL: "被困|被埋|人质|劫持|绑架",
        Sign.SEARCH: "失踪|失联|搜救|救援|获救|营救",
        Sign.EVACUATION: "疏散|(?:居民|群众|民众|村民|紧急)[^，。]{0,3}(?:撤离|转移)|(?:撤离|转移)(?:安置|群众|居民)",
        Sign.ORDER: "(?:立即|尽快|下令|强制|要求)[^，。]{0,6}(?:撤离|疏散|避险)|请勿(?:前往|靠近|外出)"
        "|(?:不要|避免|禁止|不得)(?:外出|出门)|非必要不",
        Sign.ALL_CLEAR: "解除|解封",
        Sign.WARNING: "预警|警报|警告|紧急|应急响应|[一二]级响应",
        Sign.VIOLENCE: "枪击|袭击|爆炸|空袭|恐袭|持刀|行凶|炮击|交火|导弹|骚乱",
        Sign.HAZARD: "地震|余震|海啸|洪[水灾涝峰]|暴[雨雪]|台风|飓风|龙卷风|[山大]火|火灾|起火|泥石流|滑坡|雪崩|喷发"
        "|疫情|确诊|事故|车祸|相撞|坠[机毁]|脱轨|沉[船没]|侧翻|泄漏",
        Sign.DAMAGE: "[倒坍垮]塌|[损冲烧摧]毁|受损|受灾|被淹|废墟",
        Sign.DISRUPTION: "停[运课电水工航飞]|关闭|封[路闭]|中断|暂停|取消|管制|封城|宵禁|戒严|恢复(?:通|供|运)",
        Sign.RESPONSE: "警方|消防|官方|当局|通报|嫌疑人|嫌犯|抓获|被捕|证实|确认|宣布",
        Sign.FRESH: "突发|快讯|最新|刚刚|正在|目前|速报",
        Sign.SYMPATHY: "祈[祷福]|愿|加油|致敬|哀悼|悼念|默哀|泪目|感动|暖心|走好|送别",
        Sign.HINDSIGHT: "周年|纪念|缅怀|回顾|年前|演[练习]|电影|开播|纪录片"
        "|[一二终]审|开庭|宣判|获刑|判[处决刑]|被判|追授",
        Sign.SPOT: "高速|[国省]道|路[段口]|大桥|隧道|机场|车站|小区|[河江]段|水库",
        Sign.UNFOLDING: "现场|赶赴|[尚暂]不[明清]|初步|仍在",
        Sign.NEED: "求助|急需|告急|安置点|避难|热线",
        Sign.CLOCK: r"\d(?:[时点]\d|时[许左，]|:\d\d)|截至",
        Sign.MEASUREMENT: r"\d(?:级|毫米|米|[千公][米里顷])",
        Sign.FORECAST: "预计|预报|或将|风险",
        Sign.PICTURES: "视频|组图|航拍|画面",
        Sign.GOOD_WISHES: "平安|保重",
        Sign.FUNDRAISING: "捐[款赠助]|募捐|义卖",
        Sign.ARGUMENT: "评论|社评|时评|热评|驳斥|甩锅|抹黑",
        Sign.OUTBURST: "哈哈|卧槽|我去|天[哪啊呐]|妈的",
    }.items()
}


def find_signs(text: str) -> set[Sign]:
    opening = _NO_HARM.sub("", text[:_OPENING])
    return {sign for sign, pattern in _PATTERNS.items() if pattern.search(opening)}
