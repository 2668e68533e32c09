"""Common given names, which identify a person where capitalization is uninformative."""

from attento.nlp.word_lists import parse_word_set

GIVEN_NAMES = parse_word_set(
    """
    aaron abdul abigail adam adrian ahmed alan albert alec alex alexander alexandra alexis alfred ali
    alice alicia alison allison amanda amber amy ana andre andrea andrew andy angela angelina ann anna
    anne annie anthony antonio ariana arnold arthur ashley audrey barack barbara barry ben benedict
    benjamin bernie beth betty bill billie billy blake bob bobby boris brad bradley brandon brenda brendan
    brett brian brie britney brittany bruce bryan bryce cameron carl carlos carmen carol caroline carrie
    casey cate catherine channing charles charlie charlize chloe chris christian christina christine
    christopher cindy claire clint cody colin craig daisy dan daniel danielle danny darren dave david dean
    debbie demi denis dennis denzel derek diana diane diego dominic don donald donna doug douglas drew
    dustin dwayne dylan ed eddie edgar edward eli elijah elizabeth ellen elon emilia emily emma emmanuel
    eric erik erin ethan eugene eva evan ewan felicity felix fernando florence francis francisco frank
    fred freddie gabriel gary gemma george gerard gina gordon graham greg gregory guillermo gwen gwyneth
    hailee halle hannah hans harold harrison harry harvey hayden heather heidi helen helena henry hilary
    hillary holly howard hugh hugo ian idris isaac isabel isabella ivan jack jackie jacob jada jaden jake
    james jamie jane janet jared jason javier jay jean jeff jeffrey jenna jennifer jenny jeremy jerry
    jesse jessica jill jim jimmy joan joaquin jodie joe joel joey john johnny jon jonah jonathan jorge
    jose joseph josh joshua juan jude judy julia julian julianne julie justin kanye karen karl kate
    katherine kathy katie katy keanu keira keith kelly ken kendall kenneth kenny kevin kim kirsten kirk
    kit kristen kurt kyle kylie lance larry laura lauren laurence leo leon leonard leonardo leslie lewis
    liam lily linda lindsay lindsey lisa liv liz logan lori louis lucas lucy luis luke maggie malcolm
    mandy manuel marc marco marcus margaret margot maria marie marilyn mario marion mark martha martin
    mary matt matthew max maya meg megan meghan mel melanie melissa meryl mia michael michelle miguel mike
    mila miley miranda mitch mohamed mohammed molly monica morgan muhammad nancy naomi natalie natasha
    nathan neil nicholas nick nicolas nicole nikki nina noah norman oliver olivia omar orlando oscar owen
    pablo pamela patricia patrick paul paula pedro penelope pete peter phil philip phoebe pierre quentin
    rachel ralph randy ray raymond rebecca reese richard rick ricky rita rob robert roberto robin roger
    ron ronald rosa ross roy ruby rudy russell ruth ryan sacha sally salma sam samantha samuel sandra sara
    sarah scarlett scott sean sebastian selena serena sergio seth shane shannon sharon shawn shia simon
    sofia sophia sophie stan stanley stephanie stephen steve steven stuart susan sylvester tara taylor ted
    teresa terry thomas tiffany tim timothy tina tobey toby todd tom tommy tony tracy travis trevor tyler
    uma vanessa victor victoria vin vince vincent viola vladimir walter warren wayne wendy wes wesley
    whitney will willem william winona woody zac zach zachary zack zoe
    """
)
