"""Common given names of Europe, the Americas and Asia, in lower case and without accents."""

from shelflist_naming.words import word_set

GIVEN_NAMES = word_set("""
    aaron abraham ada adam adrian agatha agnes alain alan alastair albert alberto aldous alejandro
    alessandro alex alexander alexandra alexandre alfred ali alice alison amanda amelie amit amy ana
    anders andre andrea andreas andres andrew andrzej andy angela ann anna anne annie anthony
    antoine anton antonio arne arnold arthur astrid barbara becky ben benjamin bernard bernhard beth
    betty bill bob bram brandon brent brian bruce camilla carl carlo carlos carmen carol caroline
    cassandra catherine celeste charles charlie charlotte chris christian christine christopher
    chuck claire claude claudia clive colin colleen connie cormac cornelia craig dale dan daniel
    danielle daphne dave david dean deborah delia dennis diana diane donald donna doris dorothy
    douglas edgar edith eduardo edward elena elisabeth elizabeth ellen emile emily emma eric erich
    erik erin ernest ernst eva evelyn federico fernando fiona frances francesco francis francisco
    francois frank franz fred frederick fredrik friedrich fyodor gabriel gary gene geoffrey georg
    george georges gerald gillian giorgio giovanni giuseppe glen graham greg gregory guillaume
    gunter gustave guy hannah hans harlan harper harry haruki heather heinrich helen henning henri
    henrik henry herbert herman hermann hilary holly howard hugh iain ian ingrid irene iris isaac
    isabel italo ivan jack jacob jacques james jan jane janet jared jason javier jean jeff jeffrey
    jennifer jenny jeremy jerry jessica jill jim jo joan joanna joao jodi joe johan johann john jon
    jonas jonathan jordan jorge jose josef joseph josh joyce juan judith judy jules juli julia
    julian julie julio jussi karen karin karl kate katherine kathleen kathy kazuo keith ken kenneth
    kerstin kevin khaled kim klaus kristin kurt larry lars laura lauren laurent lawrence lee leigh
    leo leonard lewis liane linda lisa liz lois lorenzo louis louise luca lucy luigi luis madeline
    malcolm manuel marc marcel marco marcus margaret maria marie marilyn mario marion mark markus
    marta martha martin mary matt matthew matthias maurice max maya megan melissa michael michel
    michelle miguel mikhail mike milan nancy naomi natalie nathan nathaniel neal neil nicholas nick
    nicolas nicole nora norman octavia olga oliver orhan orson oscar pablo paolo pat patricia
    patrick paul paula paulo pedro peter petra philip philippa philippe pierre piotr rachel rafael
    ralph ray raymond rebecca richard rick rob robert roberto robin roger ron rosa roy russell ruth
    ryan sabine sally salman sam samantha samuel sandra sara sarah scott sean sebastian sergio
    sharon shirley simon simone sophie stanislaw stefan stephanie stephen stephenie steve steven
    stieg stuart sue susan susanna suzanne sylvia tana tara taylor ted terry thomas tim timothy tom
    toni tony truman umberto ursula veronica victor victoria vincent virginia vladimir walter wendy
    werner wilbur wilhelm willem william wolfgang yuval александр алексей анатолий андрей анна антон
    аркадий борис вадим валерий василий виктор владимир дарья дмитрий евгений елена иван игорь лев
    людмила максим марина мария михаил наталья николай олег ольга павел сергей татьяна федор фёдор
    юрий
""")
