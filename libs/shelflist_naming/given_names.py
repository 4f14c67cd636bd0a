"""Common given names of Europe, the Americas and Asia, in lower case and without accents."""

from shelflist_naming.words import word_set

GIVEN_NAMES = word_set("""
    aaron abby abraham ada adam adrian adrienne agatha agnes alain alan alastair albert alberto
    aldous alejandro alessandro alex alexander alexandra alexandre alexis alfred alfredo ali alice
    alicia alison allen amanda amelie amit amor amy ana anders andre andrea andreas andres andrew
    andrzej andy angela angie anita ann anna anne annie anthony antoine anton antonio anya ariel
    arne arnold arthur ashley astrid audrey barbara barry beatrice becky ben benjamin bernard bernd
    bernhard bertrand beth betty beverly bill blake bob bonnie brad bram brandon brenda brent bret
    brett brian bruce bruno bryan cal caleb camilla carl carla carlo carlos carmen carol caroline
    carrie cassandra catherine cathy cecelia celeste charles charlie charlotte chloe chris christian
    christina christine christopher chuck claire clare claude claudia clive colin colleen connie
    cormac cornelia cory craig cynthia dale dan dana daniel danielle danny daphne darren dave david
    dean debbie deborah delia denise dennis derek diana diane diego dieter dominique don donald
    donna doris dorothy douglas edgar edith edmund eduardo edward elaine elena elif elin elisabeth
    elizabeth ellen ellis emile emily emma enid enrique eric erich erik erin ernest ernst ethan
    eugene eva evelyn federico felix fernanda fernando fiona florence frances francesco francis
    francisco francois frank franz fred frederic frederick fredrik freida friedrich fyodor gabriel
    gabrielle gail garth gary gavin gene geoffrey georg george georges gerald geraldine gilles
    gillian giorgio giovanni giuseppe glen glenn gordon grace graham greg gregory guillaume gunter
    gustave guy hannah hans harlan harold harper harry haruki heather heidi heinrich helen helene
    henning henri henrik henry herbert herman hermann hilary hiroshi holly horst howard hugh hugo
    iain ian ingrid ira irene iris isaac isabel isabelle italo ivan jack jacob jacqueline jacques
    james jamie jan jane janet janice jared jason javier jay jean jeanette jeff jeffrey jennifer
    jenny jens jeremy jerry jessica jill jim jo joan joanna joao jodi joe joel johan johann john jon
    jonas jonathan jordan jorge jose josef joseph josh joy joyce juan judith judy jules juli julia
    julian julie julio jurgen jussi justin kara karen karin karl kat kate katherine kathleen kathy
    katie kazuo keith kelly ken kenji kenneth kent kerstin kevin khaled kim klaus kristen kristin
    kurt larry lars laura lauren laurent lawrence lee leigh leo leonard lewis liane linda lisa liz
    lois lorenzo louis louise luca lucy luigi luis lynn madeline malcolm manuel marc marcel marco
    marcus margaret margot maria marian marie marilyn mario marion marissa mark markus marta martha
    martin mary matt matteo matthew matthias maurice max maya meg megan melissa michael michel
    michelle miguel mike mikhail milan mitch monica morgan nancy naomi natalie nathan nathaniel neal
    neil neville niall nicholas nick nicolas nicole nina nora norman octavia olga oliver olivia
    orhan orson oscar owen pablo pam pamela paolo pascal pat patricia patrick paul paula paulo pedro
    penelope percy peter petra phil philip philippa philippe pierce pierre piotr quentin rachel
    rafael ralph ramon randall ray raymond rebecca rene rhys ricardo richard rick rita roald rob
    robert roberto robin roger roland ron ronald rosa ross roy rudyard rupert russell ruth ryan
    sabine sabrina sally salman sam samantha samuel sandra sara sarah saul scott sean sebastian
    sergio seth shannon sharon sherry shirley sidney sigmund simon simone sophia sophie stanislaw
    stanley stefan stella stephanie stephen stephenie steve steven stieg stuart sue susan susanna
    suzanne sven sylvia tad tamsyn tana tara taylor ted terence terry tess theodore thomas tim
    timothy tobias tom toni tony tracy travis truman umberto ursula valerie vera vernon veronica
    victor victoria viktor vincent virginia vladimir wally walter warren wayne wendy werner wes
    wilbur wilhelm willem william wolfgang yann yoko yuval zadie zoe александр алексей анатолий
    андрей анна антон аркадий борис вадим валерий василий виктор владимир дарья дмитрий евгений
    елена иван игорь лев людмила максим марина мария михаил наталья николай олег ольга павел сергей
    татьяна федор фёдор юрий
""")
